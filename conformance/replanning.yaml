format: workplan
cases:
  - name: edit-replaces-a-list
    cites: [replan.edit, change.bytes]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["edit", "B", "--check", "three"]
    expect:
      exit: 0
      files: {"plan.md": "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: done\n```\n\n## B\n\n```task\nid: B\nstatus: todo\ndepends_on: [A] # why\nchecks:\n  - three\n```\n\n## C\n\n```task\nid: C\nstatus: todo\ndepends_on: [B]\n```\n"}

  - name: edit-appends
    cites: [replan.edit]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["edit", "B", "--append", "--check", "three"]
    expect:
      exit: 0
      files: {"plan.md": "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: done\n```\n\n## B\n\n```task\nid: B\nstatus: todo\ndepends_on: [A] # why\nchecks:\n  - one\n  - two\n  - three\n```\n\n## C\n\n```task\nid: C\nstatus: todo\ndepends_on: [B]\n```\n"}

  - name: edit-removes-one-item
    cites: [replan.edit]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["edit", "B", "--remove", "--check", "one"]
    expect:
      exit: 0
      files: {"plan.md": "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: done\n```\n\n## B\n\n```task\nid: B\nstatus: todo\ndepends_on: [A] # why\nchecks:\n  - two\n```\n\n## C\n\n```task\nid: C\nstatus: todo\ndepends_on: [B]\n```\n"}

  - name: edit-clears-and-keeps-the-comment
    cites: [replan.edit, change.bytes]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["edit", "B", "--clear", "depends-on"]
    expect:
      exit: 0
      files: {"plan.md": "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: done\n```\n\n## B\n\n```task\nid: B\nstatus: todo\ndepends_on: [] # why\nchecks:\n  - one\n  - two\n```\n\n## C\n\n```task\nid: C\nstatus: todo\ndepends_on: [B]\n```\n"}

  - name: edit-title-and-description
    cites: [replan.edit, change.text]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["edit", "C", "--title", "Export", "--description", "## no heading"]
    expect:
      exit: 0
      files: {"plan.md": "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: done\n```\n\n## B\n\n```task\nid: B\nstatus: todo\ndepends_on: [A] # why\nchecks:\n  - one\n  - two\n```\n\n## C: Export\n\n```task\nid: C\nstatus: todo\ndepends_on: [B]\n```\n\n\\#\\# no heading\n"}

  - name: edit-again-changes-nothing
    cites: [replan.edit]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["edit", "C", "--depends-on", "B"]
    expect:
      exit: 0
      output: {"changed": false}
      files: {"plan.md": "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: done\n```\n\n## B\n\n```task\nid: B\nstatus: todo\ndepends_on: [A] # why\nchecks:\n  - one\n  - two\n```\n\n## C\n\n```task\nid: C\nstatus: todo\ndepends_on: [B]\n```\n"}

  - name: edit-refuses-a-cycle
    cites: [replan.edit]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["edit", "B", "--depends-on", "C"]
    expect:
      exit: 1
      refusal: unsafe-edit
      files: {"plan.md": "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: done\n```\n\n## B\n\n```task\nid: B\nstatus: todo\ndepends_on: [A] # why\nchecks:\n  - one\n  - two\n```\n\n## C\n\n```task\nid: C\nstatus: todo\ndepends_on: [B]\n```\n"}

  - name: edit-refuses-an-unknown-id
    cites: [replan.edit]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["edit", "B", "--depends-on", "Z"]
    expect:
      exit: 2
      refusal: usage
      files: {"plan.md": "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: done\n```\n\n## B\n\n```task\nid: B\nstatus: todo\ndepends_on: [A] # why\nchecks:\n  - one\n  - two\n```\n\n## C\n\n```task\nid: C\nstatus: todo\ndepends_on: [B]\n```\n"}

  - name: edit-refuses-what-a-checklist-cannot-hold
    cites: [replan.edit]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 One
    run: ["edit", "T1", "--check", "true"]
    expect:
      exit: 2
      refusal: usage

  - name: edit-json
    cites: [replan.edit, change.bytes]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |
        {"version": 1, "tasks": [
          {"id": 1, "title": "a", "status": "pending", "priority": 1.0, "checks": ["x", "y"]}
        ]}
    run: ["edit", "1", "--title", "b", "--check", "z"]
    expect:
      exit: 0
      files: {"task-loop.json": "{\"version\": 1, \"tasks\": [\n  {\"id\": 1, \"title\": \"b\", \"status\": \"pending\", \"priority\": 1.0, \"checks\": [\"z\"]}\n]}\n"}

  - name: a-recorded-block-follows-the-title
    cites: [replan.follow]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        {"userStories": [{"id": "1", "title": "Old", "passes": false}]}
    before:
      - ["block", "1", "--reason", "x"]
      - ["edit", "1", "--title", "New"]
    run: ["next"]
    expect:
      verdict: blocked

  - name: before-comes-up-first
    cites: [replan.before]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        priority: low
        ```

        ## B

        ```task
        id: B
        status: todo
        priority: medium
        ```

        ## C

        ```task
        id: C
        status: todo
        priority: high
        ```
    before:
      - ["add", "New", "--id", "N", "--before", "C"]
    run: ["next"]
    expect:
      verdict: ready
      task: "N"

  - name: before-is-waited-for
    cites: [replan.before]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    before:
      - ["add", "New", "--id", "N", "--before", "B"]
    run: ["show", "B"]
    expect:
      exit: 0
      output: {"task": {"dependsOn": ["A", "N"]}}

  - name: before-a-done-task
    cites: [replan.before]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["add", "New", "--before", "A"]
    expect:
      exit: 1
      refusal: illegal-move

  - name: before-in-a-checklist
    cites: [replan.before]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [x] One
        - [ ] Two
    run: ["add", "New", "--before", "two-20af"]
    expect:
      exit: 0
      files: {"TODO.md": "- [x] One\n- [ ] New\n- [ ] Two\n"}

  - name: dependents-wait-for-every-part
    cites: [replan.replaces]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    before:
      - ["add", "X", "--id", "X", "--replaces", "B"]
      - ["add", "Y", "--id", "Y", "--replaces", "B"]
    run: ["show", "C"]
    expect:
      exit: 0
      output: {"task": {"dependsOn": ["X", "Y"]}}
      contains: {"plan.md": ["cancel_reason: \"Replaced by X, Y\""]}

  - name: a-part-needs-what-the-whole-did
    cites: [replan.replaces]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    before:
      - ["add", "X", "--id", "X", "--replaces", "B"]
      - ["add", "Y", "--id", "Y", "--replaces", "B"]
    run: ["show", "Y"]
    expect:
      exit: 0
      output: {"task": {"dependsOn": ["A"], "checks": []}}

  - name: a-split-is-only-a-cancellation
    cites: [replan.replaces, guard.passes]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    before:
      - ["add", "X", "--id", "X", "--replaces", "B"]
      - ["add", "Y", "--id", "Y", "--replaces", "B"]
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: ["warning task-cancelled 36"]

  - name: feedback-outlasts-a-start
    cites: [replan.feedback]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    before:
      - ["reopen", "A", "--reason", "Too slow"]
      - ["start", "A"]
    run: ["show", "A"]
    expect:
      exit: 0
      output: {"feedback": "Too slow"}

  - name: feedback-ends-with-the-task
    cites: [replan.feedback]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    before:
      - ["reopen", "A", "--reason", "Too slow"]
      - ["finish", "A"]
    run: ["show", "A"]
    expect:
      exit: 0
      output: {"feedback": null}

  - name: first-add-replaces-the-placeholder
    cites: [change.placeholder]
    level: runtime
    before:
      - ["init"]
      - ["add", "Parse"]
    run: ["next"]
    expect:
      exit: 0
      output: {"counts": {"total": 1}, "task": {"id": "T-01", "title": "Parse"}}

  - name: a-placeholder-that-is-needed-stays
    cites: [change.placeholder]
    level: runtime
    before:
      - ["init"]
      - ["add", "Parse", "--depends-on", "T-01"]
    run: ["next"]
    expect:
      exit: 0
      output: {"counts": {"total": 2}}

  - name: an-edited-placeholder-stays
    cites: [change.placeholder]
    level: runtime
    before:
      - ["init"]
      - ["edit", "T-01", "--check", "true"]
      - ["add", "Parse"]
    run: ["next"]
    expect:
      exit: 0
      output: {"counts": {"total": 2}}

  - name: show-relations
    cites: [cli.show]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
    run: ["show", "B"]
    expect:
      exit: 0
      output: {"waitsFor": [{"id": "A", "state": "done"}], "neededBy": [{"id": "C"}], "proof": {"status": "none"}}

  - name: show-fresh-proof
    cites: [cli.show]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        checks: [exit 0]
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
    before:
      - ["finish", "A"]
    run: ["show", "A"]
    expect:
      exit: 0
      output: {"proof": {"status": "fresh"}}

  - name: show-outdated-proof
    cites: [cli.show]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        checks: [exit 0]
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
    before:
      - ["finish", "A"]
      - ["edit", "A", "--check", "exit 1"]
    run: ["show", "A"]
    expect:
      exit: 0
      output: {"proof": {"status": "outdated"}}

  - name: a-lesson-outlasts-a-failure
    cites: [change.lesson]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        checks: [exit 1]
        ```
    run: ["finish", "A", "--note", "Migrate first"]
    expect:
      exit: 1
      refusal: check-failed
      contains: {".loopfile/logs/plan-md-3e08a32d.md": [" Lesson from A: Migrate first\n"]}

  - name: a-prompt-has-the-context
    cites: [cli.context]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        # Plan

        Money is kept in whole cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
    before:
      - ["team", "init", "--objective", "Ship it", "--constraint", "No addresses"]
      - ["finish", "A", "--note", "Migrate first"]
      - ["reopen", "B", "--reason", "Too slow"]
    run: ["next", "--prompt"]
    expect:
      exit: 0
      prompt: ["Money is kept in whole cents.", "Ship it", "No addresses", "Migrate first", "Too slow"]

  - name: a-parent-depends-on-its-children
    cites: [convert.same]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [x] T1 One
        - [ ] T2 Two
          - [x] T3 Three
          - [ ] T4 Four
    before:
      - ["convert", "TODO.md", "new.md"]
    run: ["show", "T2", "new.md"]
    expect:
      exit: 0
      output: {"task": {"dependsOn": ["T3", "T4"]}}

  - name: priorities-turn-round
    cites: [convert.same]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        [{"id": "a", "title": "a", "priority": 2, "passes": false}, {"id": "b", "title": "b", "priority": 1, "passes": false}]
    before:
      - ["convert", "prd.json", "task-loop.json"]
    run: ["next", "task-loop.json"]
    expect:
      verdict: ready
      task: b

  - name: a-plan-on-hold-stays-blocked
    cites: [convert.same]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: paused
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
    before:
      - ["convert", "plan.md", "task-loop.json"]
    run: ["next", "task-loop.json"]
    expect:
      verdict: blocked

  - name: an-unclosed-plan-is-not-done
    cites: [convert.same]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```
    before:
      - ["convert", "plan.md", "task-loop.json"]
    run: ["next", "task-loop.json"]
    expect:
      verdict: ready
      task: WP

  - name: convert-overwrites-nothing
    cites: [convert.same]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A] # why
        checks:
          - one
          - two
        ```

        ## C

        ```task
        id: C
        status: todo
        depends_on: [B]
        ```
      new.md: |
        mine
    run: ["convert", "plan.md", "new.md"]
    expect:
      exit: 1
      refusal: exists
      files: {"new.md": "mine\n"}

  - name: a-verdict-goes-first
    cites: [folders.verdict, lease.hold]
    level: runtime
    profiles: [task-folders]
    format: task-folders
    files:
      tasks/pending/a.md: |
        ---
        priority: critical
        ---
      tasks/pending/b.md: |
        ---
        assigned_to: frontend
        ---
    before:
      - ["start", "b", "--worker", "anvil"]
      - ["block", "b", "--reason", "review", "--worker", "anvil"]
      - ["reopen", "b", "--reason", "Label the button"]
    run: ["next", "tasks", "--worker", "anvil", "--prompt"]
    expect:
      verdict: ready
      task: b
      prompt: ["Label the button"]
      files: {"tasks/needs-changes/b.md": "---\nassigned_to: frontend\n---\n"}

  - name: a-manifest-is-checked-in-its-project
    cites: [queue.origin]
    level: runtime
    profiles: [queue]
    format: queue
    files:
      marker: |
        x
      home/.loopfile/settings.json: |
        {}
      m.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        checks: [test -f marker]
        ```
    before:
      - ["queue", "add", "x", "--state", "home/q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "planned", "--manifest", "m.md", "--state", "home/q.md", "--now", "2026-01-29T10:00:00Z"]
    run: ["finish", "A", "home/workhorse-tasks/20260129-100000-x/manifest.md"]
    expect:
      exit: 0

  - name: skip-a-parent-whose-child-is-leased
    cites: [queue.manifest]
    level: runtime
    profiles: [queue]
    format: queue
    files:
      m.md: |
        - [ ] T1 Parent
          - [ ] T2 Child
    before:
      - ["queue", "add", "x", "--state", "home/q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "planned", "--manifest", "m.md", "--state", "home/q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "approve", "--state", "home/q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["start", "T2", "home/workhorse-tasks/20260129-100000-x/manifest.md", "--worker", "w", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "fail", "--state", "home/q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "fail", "--state", "home/q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "fail", "--state", "home/q.md", "--now", "2026-01-29T10:00:00Z"]
    run: ["queue", "event", "skip-deliverable", "T1", "--state", "home/q.md", "--now", "2026-01-29T10:00:00Z"]
    expect:
      exit: 0
      output: {"action": "execute"}

  - name: a-new-label-is-not-that-of-a-subtask
    cites: [change.add]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T001 a
          - [ ] T002 b
    run: ["add", "x"]
    expect:
      exit: 0
      output: {"id": "T003"}

  - name: a-new-stage-follows-the-highest
    cites: [change.add]
    level: runtime
    profiles: [outline]
    format: outline
    files:
      plan.md: |
        ## Stage 2: a [TODO]

        ## Stage 1: b [TODO]
    run: ["add", "x"]
    expect:
      exit: 0
      output: {"id": "stage-3"}

  - name: a-part-of-a-subtask-is-a-subtask
    cites: [replan.replaces]
    level: runtime
    profiles: [taskmaster]
    format: taskmaster
    files:
      tasks.json: |
        {"tasks": [{"id": 1, "status": "pending", "subtasks": [{"id": 1, "status": "done"}, {"id": 2, "status": "pending", "dependencies": [1]}]}, {"id": 3, "status": "pending"}]}
    before:
      - ["add", "x", "--replaces", "tasks.json#1.2"]
    run: ["next"]
    expect:
      verdict: ready
      task: "1.3"

  - name: a-subtask-cannot-name-what-means-a-sibling
    cites: [replan.edit]
    level: runtime
    profiles: [taskmaster]
    format: taskmaster
    files:
      tasks.json: |
        {"tasks": [{"id": 1, "status": "pending", "subtasks": [{"id": 1, "status": "done"}, {"id": 2, "status": "pending", "dependencies": [1]}]}, {"id": 3, "status": "pending"}]}
    run: ["edit", "1.2", "--depends-on", "1"]
    expect:
      exit: 2
      refusal: usage

  - name: a-removal-moves-no-comment
    cites: [replan.edit, change.bytes]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        checks:
          - one # slow
          - two
          - three
        ```
    run: ["edit", "A", "--remove", "--check", "two"]
    expect:
      exit: 0
      files: {"plan.md": "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: todo\nchecks:\n  - one # slow\n  - three\n```\n"}

  - name: the-rest-goes-on-after-a-skip
    cites: [queue.manifest]
    level: runtime
    profiles: [queue]
    format: queue
    files:
      m.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        depends_on: [A]
        ```
    before:
      - ["queue", "add", "x", "--state", "q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "planned", "--manifest", "m.md", "--state", "q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "approve", "--state", "q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "fail", "--state", "q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "fail", "--state", "q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "fail", "--state", "q.md", "--now", "2026-01-29T10:00:00Z"]
      - ["queue", "event", "skip-deliverable", "A", "--state", "q.md", "--now", "2026-01-29T10:00:00Z"]
    run: ["next", "workhorse-tasks/20260129-100000-x/manifest.md"]
    expect:
      verdict: ready
      task: B

  - name: show-proof-of-other-files
    cites: [cli.show]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "A", "title": "A", "status": "pending", "checks": ["test -d ."] },
          { "id": "B", "title": "B", "status": "pending", "checks": ["touch made"] }
        ] }
    before: [[finish, A, task-loop.json], [finish, B, task-loop.json]]
    run: [show, A, task-loop.json]
    expect:
      output: { proof: { status: stale } }

  - name: add-goes-to-the-end
    cites: [queue.add]
    level: runtime
    profiles: [queue]
    format: queue
    before:
      - [queue, add, One, --state, q.md, --now, "2026-01-29T10:00:00Z"]
      - [queue, add, Two, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    run: [queue, add, Two, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      output:
        active: { id: 20260129-100000-one, phase: PLANNING }
        queue: [{ id: 20260129-100000-two }, { id: 20260129-100000-two-2 }]

  - name: add-records-the-project
    cites: [queue.origin]
    level: runtime
    profiles: [queue]
    format: queue
    run: [queue, add, One, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      contains: { workhorse-tasks/20260129-100000-one/origin.json: ['"project"'] }

  - name: planned-records-a-missing-project
    cites: [queue.origin]
    level: runtime
    profiles: [queue]
    format: queue
    files:
      q.md: "---\nstatus: running\nactive_task: {id: a, description: A, phase: PLANNING}\n---\n"
      m.md: "Write the parser.\n"
    run: [queue, event, planned, --manifest, m.md, --state, q.md]
    expect:
      contains: { workhorse-tasks/a/origin.json: ['"project"'] }

  - name: second-revision-is-counted
    cites: [queue.revise]
    level: runtime
    profiles: [queue]
    format: queue
    files:
      q.md: "---\nstatus: running\nactive_task: {id: a, description: A, phase: APPROVAL, revisions: 1, manifest_path: m.md}\n---\n"
    run: [queue, event, revise, --state, q.md]
    expect:
      output: { active: { phase: PLANNING, revisions: 2 } }

  - name: description-keeps-the-footer-of-an-outline
    cites: [replan.own-text]
    level: runtime
    profiles: [outline]
    format: outline
    files:
      plan.md: |
        # Plan

        See the [spec].

        ## Task 1: Read

        Do it.

        ---

        *Owner: Ann*

        [spec]: https://example.com/spec
    run: ["edit", "task-1", "--description", "Read the CSV"]
    expect:
      exit: 0
      files:
        plan.md: |
          # Plan

          See the [spec].

          ## Task 1: Read

          Read the CSV

          ---

          *Owner: Ann*

          [spec]: https://example.com/spec

  - name: description-keeps-the-footer-of-a-workplan
    cites: [replan.own-text]
    level: runtime
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        ```

        ---

        *Owner: Ann*

        [spec]: https://example.com/spec
    run: ["edit", "A", "--description", "New"]
    expect:
      exit: 0
      files:
        plan.md: |
          ---
          id: P
          title: Plan
          status: active
          ---

          ## A

          ```task
          id: A
          status: todo
          ```

          New

          ---

          *Owner: Ann*

          [spec]: https://example.com/spec

  - name: description-keeps-link-definitions
    cites: [replan.own-text]
    level: runtime
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        ```

        Old

        [a]: https://example.com
          "Title"

        ~~~
        ---
        [b]: code
        ~~~

        [^1]: A note
    run: ["edit", "A", "--description", "New"]
    expect:
      exit: 0
      files:
        plan.md: |
          ---
          id: P
          title: Plan
          status: active
          ---

          ## A

          ```task
          id: A
          status: todo
          ```

          [a]: https://example.com
            "Title"

          New

          [^1]: A note

  - name: description-stays-apart-from-a-rule
    cites: [replan.own-text]
    level: runtime
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
        ---
        Footer
    run: ["edit", "A", "--description", "New"]
    expect:
      exit: 0
      files:
        plan.md: |
          ---
          id: P
          title: Plan
          status: active
          ---

          ## A

          ```task
          id: A
          status: todo
          ```

          New

          ---
          Footer

  - name: title-of-a-wrapped-item
    cites: [replan.wrapped]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 Read the file and
              reject broken rows
    run: ["edit", "T1", "--title", "Read"]
    expect:
      exit: 1
      files:
        TODO.md: |
          - [ ] T1 Read the file and
                reject broken rows

  - name: description-of-a-wrapped-item
    cites: [replan.wrapped]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 Write the parser that reads each of the files from the disk
              in one pass
    run: ["edit", "T1", "--description", "New"]
    expect:
      exit: 1
      files:
        TODO.md: |
          - [ ] T1 Write the parser that reads each of the files from the disk
                in one pass

  - name: title-above-a-description
    cites: [replan.wrapped]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 Log in
          by password
    run: ["edit", "T1", "--title", "Sign in"]
    expect:
      exit: 0
      files:
        TODO.md: |
          - [ ] T1 Sign in
            by password

  - name: description-stays-apart-from-a-long-title
    cites: [replan.wrapped]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 Write the parser that reads each of the files from the disk
    run: ["edit", "T1", "--description", "in one pass"]
    expect:
      exit: 0
      files:
        TODO.md: |
          - [ ] T1 Write the parser that reads each of the files from the disk

            in one pass

  - name: add-above-completed-items
    cites: [change.add-place]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      fix_plan.md: |
        ## High Priority

        - [ ] One

        ## Completed

        - [x] Init
    run: ["add", "Two"]
    expect:
      exit: 0
      files:
        fix_plan.md: |
          ## High Priority

          - [ ] One
          - [ ] Two

          ## Completed

          - [x] Init

  - name: add-beside-only-finished-sections
    cites: [change.add-place]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        ## Phase 1 (done)

        - [x] Init
    run: ["add", "Two"]
    expect:
      exit: 0
      files:
        TODO.md: |
          ## Phase 1 (done)

          - [x] Init

          # Tasks

          - [ ] Two

  - name: add-above-completed-tasks
    cites: [change.add-place]
    level: runtime
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ## Open

        ### A

        ```task
        id: A
        status: todo
        ```

        ## Completed

        ### B

        ```task
        id: B
        status: done
        ```
    run: ["add", "New", "--id", "C"]
    expect:
      exit: 0
      files:
        plan.md: |
          ---
          id: P
          title: Plan
          status: active
          ---

          ## Open

          ### A

          ```task
          id: A
          status: todo
          ```

          ### C: New

          ```task
          id: C
          status: todo
          ```

          ## Completed

          ### B

          ```task
          id: B
          status: done
          ```

  - name: add-above-completed-sections
    cites: [change.add-place]
    level: runtime
    profiles: [outline]
    format: outline
    files:
      plan.md: |
        ## Open

        ### Task 2: B

        Status: todo

        ## Completed tasks

        ### Task 1: A

        Status: done
    run: ["add", "New"]
    expect:
      exit: 0
      files:
        plan.md: |
          ## Open

          ### Task 2: B

          Status: todo

          ### Task 3: New

          Status: todo

          ## Completed tasks

          ### Task 1: A

          Status: done

  - name: long-title-stays-apart-from-a-description
    cites: [replan.wrapped]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 Read
          in one pass
    run: ["edit", "T1", "--title", "Write the parser that reads each of the files from the disk"]
    expect:
      exit: 0
      files:
        TODO.md: |
          - [ ] T1 Write the parser that reads each of the files from the disk

            in one pass
