format: workplan
cases:
  - name: lease-holds
    cites: [lease.take, lease.hold]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    before:
      - [start, A, --worker, ann, --now, "2026-01-29T10:00:00Z"]
    run: [next, --worker, bob, --now, "2026-01-29T10:29:00Z"]
    expect:
      verdict: waiting
      task: null

  - name: holder-resumes
    cites: [runtime.order, lease.take]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: in_progress
        ```
        ```task
        id: A
        status: todo
        ```
    before:
      - [start, A, --worker, ann, --now, "2026-01-29T10:00:00Z"]
    run: [next, --worker, ann, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: ready
      task: A

  - name: lease-expires
    cites: [lease.expire]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    before:
      - [start, A, --worker, ann, --now, "2026-01-29T10:00:00Z"]
    run: [next, --worker, bob, --now, "2026-01-29T10:30:00Z"]
    expect:
      verdict: ready
      task: A

  - name: lease-is-renewed
    cites: [lease.take]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    before:
      - [start, A, --worker, ann, --now, "2026-01-29T10:00:00Z"]
      - [start, A, --worker, ann, --lease, 2h, --now, "2026-01-29T10:20:00Z"]
    run: [next, --worker, bob, --now, "2026-01-29T12:00:00Z"]
    expect:
      verdict: waiting
      task: null

  - name: finish-under-anothers-lease
    cites: [lease.hold]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    before:
      - [start, A, --worker, ann, --now, "2026-01-29T10:00:00Z"]
    run: [finish, A, --worker, bob, --now, "2026-01-29T10:00:00Z"]
    expect:
      refusal: lease-held

  - name: old-holder-cannot-finish
    cites: [lease.expire]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    before:
      - [start, A, --worker, ann, --now, "2026-01-29T10:00:00Z"]
      - [start, A, --worker, bob, --now, "2026-01-29T11:00:00Z"]
    run: [finish, A, --worker, ann, --now, "2026-01-29T11:01:00Z"]
    expect:
      refusal: lease-held

  - name: cancel-over-a-childs-lease
    cites: [lease.hold]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 a
          - [ ] T2 b
    before:
      - [start, T2, --worker, ann]
    run: [cancel, T1, --reason, why, --worker, bob]
    expect:
      refusal: lease-held

  - name: release-ends-the-lease
    cites: [lease.end]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    before:
      - [start, A, --worker, ann, --now, "2026-01-29T10:00:00Z"]
      - [release, A, --worker, ann, --now, "2026-01-29T10:00:00Z"]
    run: [next, --worker, bob, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: ready
      task: A

  - name: forced-release
    cites: [lease.hold]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    before:
      - [start, A, --worker, ann, --now, "2026-01-29T10:00:00Z"]
    run: [release, A, --force, --now, "2026-01-29T10:00:00Z"]
    expect:
      files:
        plan.md: |
          ---
          id: WP
          title: Plan
          status: active
          ---
          ```task
          id: A
          status: todo
          ```

  - name: finished-elsewhere
    cites: [runtime.outcomes]
    level: runtime
    base: { README: "x" }
    branches: [ann]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      .loopfile/leases.json: |
        { "version": 1, "leases": [], "outcomes": [{ "plan": "plan.md", "task": "A", "title": "A", "state": "done", "worktree": "/elsewhere", "branch": "ann" }] }
    expect:
      verdict: waiting
      task: null

  - name: blocked-elsewhere
    cites: [runtime.outcomes]
    level: runtime
    base: { README: "x" }
    branches: [ann]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      .loopfile/leases.json: |
        { "version": 1, "leases": [], "outcomes": [{ "plan": "plan.md", "task": "A", "title": "A", "state": "blocked", "worktree": "/elsewhere", "branch": "ann" }] }
    expect:
      verdict: blocked
      task: null

  - name: outcome-of-another-task
    cites: [runtime.outcomes]
    level: runtime
    base: { README: "x" }
    branches: [ann]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      .loopfile/leases.json: |
        { "version": 1, "leases": [], "outcomes": [{ "plan": "plan.md", "task": "A", "title": "Old", "state": "done", "worktree": "/elsewhere", "branch": "ann" }] }
    expect:
      verdict: ready
      task: A

  - name: outcome-is-released
    cites: [runtime.outcomes]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      .loopfile/leases.json: |
        { "version": 1, "leases": [], "outcomes": [{ "plan": "plan.md", "task": "A", "title": "A", "state": "done", "worktree": "/elsewhere", "branch": "ann" }] }
    before:
      - [release, A]
    expect:
      verdict: ready
      task: A

  - name: damaged-leases
    cites: [runtime.damaged]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      .loopfile/leases.json: "{"
    expect:
      verdict: invalid
      task: null
      diagnostics: [error store-error 1]

  - name: newer-leases
    cites: [version.newer]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      .loopfile/leases.json: |
        { "version": 2 }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unsupported-version 1]

  - name: recorded-state
    cites: [runtime.states, runtime.names]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false }
        ] }
      .loopfile/states/prd-json-30233cd3/a-e40c292c.json: |
        { "version": 1, "plan": "prd.json", "task": "a", "title": "Story a", "written": "todo", "state": "blocked", "reason": "why" }
    expect:
      verdict: blocked
      task: null

  - name: edit-by-hand-wins
    cites: [runtime.states]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": true }
        ] }
      .loopfile/states/prd-json-30233cd3/a-e40c292c.json: |
        { "version": 1, "plan": "prd.json", "task": "a", "title": "Story a", "written": "todo", "state": "blocked", "reason": "why" }
    expect:
      verdict: done
      task: null

  - name: record-of-another-task
    cites: [runtime.states]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false }
        ] }
      .loopfile/states/prd-json-30233cd3/a-e40c292c.json: |
        { "version": 1, "plan": "prd.json", "task": "a", "title": "Old", "written": "todo", "state": "cancelled", "reason": "why" }
    expect:
      verdict: ready
      task: a

  - name: record-cannot-say-done
    cites: [runtime.states]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false }
        ] }
      .loopfile/states/prd-json-30233cd3/a-e40c292c.json: |
        { "version": 1, "plan": "prd.json", "task": "a", "title": "Story a", "written": "todo", "state": "done", "reason": "why" }
    expect:
      verdict: ready
      task: a

  - name: cancellation-does-not-pass-to-a-namesake
    cites: [runtime.states]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 a
      .loopfile/states/todo-md-5dde4038/t1-87f60476.json: |
        { "version": 1, "plan": "TODO.md", "task": "T1", "title": "a", "namesakes": 1, "written": "todo", "state": "cancelled", "reason": "why" }
    expect:
      verdict: ready
      task: T1

  - name: parent-cancelled-elsewhere
    cites: [runtime.outcomes]
    level: runtime
    profiles: [checklist]
    format: checklist
    base: { README: "x" }
    branches: [ann]
    files:
      TODO.md: |
        - [ ] T1 a
          - [ ] T2 b
      .loopfile/leases.json: |
        { "version": 1, "leases": [], "outcomes": [{ "plan": "TODO.md", "task": "T1", "title": "a", "state": "cancelled", "worktree": "/elsewhere", "branch": "ann" }] }
    expect:
      verdict: waiting
      task: null

  - name: block-is-recorded
    cites: [runtime.states, change.keys]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false }
        ] }
    before:
      - [block, a, --reason, why]
    expect:
      verdict: blocked
      task: null
      files:
        prd.json: |
          { "userStories": [
            { "id": "a", "title": "Story a", "passes": false }
          ] }

  - name: cancel-is-recorded
    cites: [change.keys]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 a
    before:
      - [cancel, T1, --reason, why]
    expect:
      verdict: done
      task: null
      files:
        TODO.md: |
          - [ ] T1 a

  - name: settings-with-a-trailing-comma
    cites: [runtime.damaged]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [x] T1 Write
      .loopfile/settings.json: |
        {
          "checks": ["false"],
        }
    run: ["next", "TODO.md"]
    expect:
      verdict: invalid
      diagnostics: ["error store-error 2"]

  - name: nearest-loopfile-folder-is-the-root
    cites: [runtime.root]
    level: runtime
    files:
      pkg/plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        checks: test -f plan.md
        ```
      pkg/.loopfile/settings.json: "{}"
    run: [finish, A, pkg/plan.md]
    expect:
      output: {state: done}

  - name: git-folder-without-a-head-is-no-root
    cites: [runtime.root]
    level: runtime
    files:
      pkg/plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        checks: test -f pkg/plan.md
        ```
      pkg/.git/config: ""
    run: [finish, A, pkg/plan.md]
    expect:
      output: {state: done}

  - name: damaged-review
    cites: [runtime.damaged]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "passed" }] }
      .loopfile/receipts/task-loop-json-3254baeb/a-c40bf6cc.review.json: "{"
    expect:
      exit: 2
      output: { verdict: invalid, diagnostics: [{ code: store-error }] }

  - name: damaged-recorded-state
    cites: [runtime.damaged]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "passed" }] }
      .loopfile/states/task-loop-json-3254baeb/a-c40bf6cc.json: "{"
    expect:
      exit: 2
      output: { verdict: invalid, diagnostics: [{ code: store-error }] }

  - name: a-long-name-is-cut
    cites: [runtime.names]
    level: runtime
    format: task-loop
    files:
      a-plan-whose-name-is-longer-than-forty-characters.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -d ."] }] }
    run: [finish, A, a-plan-whose-name-is-longer-than-forty-characters.json]
    expect:
      contains:
        .loopfile/receipts/a-plan-whose-name-is-longer-than-forty-c-5644b7f4/a-c40bf6cc.json: ['"hash"']

  - name: a-tag-is-part-of-the-key
    cites: [runtime.names]
    level: runtime
    profiles: [taskmaster]
    format: taskmaster
    files:
      tasks.json: |
        { "next": { "tasks": [{ "id": 1, "title": "A", "description": "A", "status": "pending" }] } }
    run: [finish, "1", tasks.json, --tag, next]
    expect:
      contains: { .loopfile/logs/tasks-json-next-24b81326.md: [finish 1] }

  - name: unproven-work-goes-before-begun-work
    cites: [runtime.order]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "A", "title": "A", "status": "in_progress" },
          { "id": "B", "title": "B", "status": "passed", "checks": ["test -d ."] }
        ] }
    run: [next, task-loop.json, --verified]
    expect: { verdict: ready, task: B, action: verify }

  # The check of setup.json stands for a person who adds a worktree.
  - name: finish-adds-an-outcome
    cites: [runtime.outcomes]
    level: runtime
    format: task-loop
    base:
      task-loop.json: &shared-plan |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending" }] }
    files:
      task-loop.json: *shared-plan
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["git worktree add -q -b other other"] }] }
    before: [[finish, S, setup.json], [finish, A, task-loop.json]]
    run: [next, other/task-loop.json]
    expect: { verdict: waiting, task: null }

  - name: cancellation-lapses-with-its-plan
    cites: [runtime.same-plan]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 Update the docs
        - [x] T2 Charge cards
      .loopfile/states/todo-md-5dde4038/t1-87f60476.json: |
        { "version": 1, "plan": "TODO.md", "task": "T1", "title": "Update the docs", "beside": ["build the login"], "written": "todo", "state": "cancelled", "reason": "why" }
    expect:
      verdict: ready
      task: T1

  - name: cancellation-outlasts-upkeep
    cites: [runtime.same-plan]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 Update the docs
        - [x] T2 Build the login form (in src/form.js)
      .loopfile/states/todo-md-5dde4038/t1-87f60476.json: |
        { "version": 1, "plan": "TODO.md", "task": "T1", "title": "Update the docs", "beside": ["build the login", "add sessions", "add a logout"], "written": "todo", "state": "cancelled", "reason": "why" }
    expect:
      verdict: done
