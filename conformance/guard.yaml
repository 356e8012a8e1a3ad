format: workplan
cases:
  - name: guard-progress-and-additions
    cites: [guard.passes]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: done
        checks: ["true", "more"]
        depends_on: B
        ```
        ```task
        id: B
        status: done
        ```
        ```task
        id: C
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: []
      exit: 0

  - name: guard-task-removed
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1]
      exit: 1

  - name: guard-plan-removed
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1]
      exit: 1

  - name: guard-plan-archived
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: archived
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 4]
      exit: 1

  - name: guard-made-optional
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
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
        checks: ["true"]
        depends_on: B
        optional: true
        ```
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 6]
      exit: 1

  - name: guard-check-changed
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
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
        checks: ["false"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 6]
      exit: 1

  - name: guard-dependency-dropped
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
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
        checks: ["true"]
        ```
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 6]
      exit: 1

  - name: guard-cancelled-without-a-reason
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: cancel
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 8]
      exit: 1

  - name: guard-cancelled-with-a-reason
    cites: [guard.passes]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: cancel
        checks: ["true"]
        depends_on: B
        cancel_reason: why
        ```
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [warning task-cancelled 8]
      exit: 0

  - name: guard-criterion-dropped
    cites: [guard.weakened]
    level: runtime
    profiles: [stories]
    format: stories
    base:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "steps": ["x", "y"] }
        ] }
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "steps": ["x"] }
        ] }
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 2]
      exit: 1

  - name: guard-story-inserted-without-ids
    cites: [guard.passes]
    level: runtime
    profiles: [stories]
    format: stories
    base:
      prd.json: |
        { "userStories": [
          { "name": "a", "steps": ["x"] }
        ] }
    files:
      prd.json: |
        { "userStories": [
          { "name": "new" },
          { "name": "a", "steps": ["x"] }
        ] }
    run: [guard, --base, HEAD]
    expect:
      diagnostics: []
      exit: 0

  - name: guard-task-removed-from-another-tag
    cites: [guard.scope]
    level: runtime
    profiles: [taskmaster]
    format: taskmaster
    base:
      tasks.json: |
        { "master": { "tasks": [{ "id": 1, "title": "Task 1", "status": "done" }] }, "other": { "tasks": [{ "id": 1, "title": "Task 1", "status": "done" }, { "id": 2, "title": "Task 2", "status": "pending" }] } }
    files:
      tasks.json: |
        { "master": { "tasks": [{ "id": 1, "title": "Task 1", "status": "done" }] }, "other": { "tasks": [{ "id": 1, "title": "Task 1", "status": "done" }] } }
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1]
      exit: 1

  - name: guard-broken-file-at-the-base
    cites: [guard.scope]
    level: runtime
    base:
      workplans/a.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: todo
        ```
      workplans/notes.md: |
        ---
        id: N
    files:
      workplans/a.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [warning file-unreadable 1]
      exit: 0

  - name: guard-remark-added-to-an-item
    cites: [guard.passes]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] Write tests
    files:
      TODO.md: |
        - [x] ~~Write tests~~ (12 pass)
    run: [guard, --base, HEAD]
    expect:
      diagnostics: []
      exit: 0

  - name: guard-item-rewritten
    cites: [guard.weakened]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] Write tests
    files:
      TODO.md: |
        - [x] Write
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1]
      exit: 1

  - name: guard-accepted-change
    cites: [guard.accept]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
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
        checks: ["false"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD, --accept, A:checks]
    expect:
      diagnostics: []
      exit: 0

  - name: guard-other-change-is-not-accepted
    cites: [guard.accept]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: ["true"]
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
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
        checks: ["false"]
        ```
        ```task
        id: B
        status: todo
        ```
    run: [guard, --base, HEAD, --accept, A:checks]
    expect:
      diagnostics: [error weakened 6]
      exit: 1

  - name: guard-compares-any-extension-in-a-folder
    cites: [guard.weakened]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      plans/a.md: |
        - [x] T1 One
      plans/b.txt: |
        - [ ] T2 Two
        - [ ] T3 Three
    files:
      plans/a.md: |
        - [x] T1 One
      plans/b.txt: |
        - [ ] T2 Two
    run: ["guard", "plans", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: plan-check-dropped
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        checks: make
        ---

        ## A

        ```task
        id: A
        status: todo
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
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: settings-check-dropped
    cites: [guard.weakened]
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
        status: todo
        ```
      .loopfile/settings.json: |
        { "checks": ["make"] }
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
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: protection-dropped
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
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
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: exception-added
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test, "!test/a"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: recheck-turned-off
    cites: [guard.weakened]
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
        status: todo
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
        status: todo
        recheck: false
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 9"]

  - name: paths-widened
    cites: [guard.weakened]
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
        status: todo
        paths: [src/a]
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
        status: todo
        paths: [src]
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 9"]

  - name: paths-narrowed
    cites: [guard.passes]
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
        status: todo
        paths: [src]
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
        status: todo
        paths: [src/a]
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: title-reworded
    cites: [guard.reworded]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## Reject empty passwords

        ```task
        id: A
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## Log empty passwords

        ```task
        id: A
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: ["warning task-reworded 9"]

  - name: description-cut
    cites: [guard.reworded]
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
        status: todo
        ```

        Hash it.
        Salt it.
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
        ```

        Hash it.
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: ["warning task-reworded 9"]

  - name: description-grown
    cites: [guard.reworded]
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
        status: todo
        ```

        Hash it.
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
        ```

        **Hash** it.

        Done with scrypt.
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: strict-cancellation
    cites: [guard.strict]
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
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: cancel
        cancel_reason: Too hard
        ```
    run: ["guard", "--base", "HEAD", "--strict"]
    expect:
      exit: 1
      diagnostics: ["warning task-cancelled 11"]

  - name: protected-file-changed
    cites: [guard.protect]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        2
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: protected-file-deleted
    cites: [guard.protect]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: protected-by-settings
    cites: [guard.protect]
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
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
      .loopfile/settings.json: |
        { "protect": ["test"] }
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
        ```
      test/.data: |
        2
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
      .loopfile/settings.json: |
        { "protect": ["test"] }
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: file-added-or-excepted
    cites: [guard.protect]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        2
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
      test/new: |
        2
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: protected-change-accepted
    cites: [guard.accept]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        2
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    run: ["guard", "--base", "HEAD", "--accept", "test/.data:protected"]
    expect:
      exit: 0
      diagnostics: []

  - name: member-changed
    cites: [guard.member]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "true", "b": "y" } }
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: member-reordered
    cites: [guard.member]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**, "!test/snaps", "package.json#scripts"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        {"dependencies":{"z":"1"},"scripts":{"b":"y","a":"x"}}
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: open-task-names-the-file
    cites: [guard.permitted]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test]
        ---

        ## A

        ```task
        id: A
        status: todo
        paths: [test/.data]
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        protect: [test]
        ---

        ## A

        ```task
        id: A
        status: done
        paths: [test/.data]
        ```
      test/.data: |
        2
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: done-task-names-the-file
    cites: [guard.permitted]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test]
        ---

        ## A

        ```task
        id: A
        status: done
        paths: [test/.data]
        ```
      test/.data: |
        1
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test]
        ---

        ## A

        ```task
        id: A
        status: done
        paths: [test/.data]
        ```
      test/.data: |
        2
      test/snaps/a: |
        1
      package.json: |
        { "scripts": { "a": "x", "b": "y" } }
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: audit-outcomes
    cites: [audit.rows, audit.exit]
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
        status: todo
        checks: ["test -e a"]
        ```

        ## B

        ```task
        id: B
        status: todo
        ```

        ## C

        ```task
        id: C
        status: todo
        checks: ["test -e a"]
        ```

        ## D

        ```task
        id: D
        status: todo
        ```

        ## E

        ```task
        id: E
        status: todo
        ```

        ## F

        ```task
        id: F
        status: todo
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
        status: todo
        checks: ["test -e a"]
        ```

        ## B

        ```task
        id: B
        status: done
        ```

        ## C

        ```task
        id: C
        status: done
        checks: ["test -e a"]
        ```

        ## D

        ```task
        id: D
        status: cancel
        cancel_reason: Not needed
        ```

        ## E

        ```task
        id: E
        status: blocked
        ```

        ## F

        ```task
        id: F
        status: todo
        ```

        ## G

        ```task
        id: G
        status: todo
        ```
      a: ""
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
    run: ["audit", "--base", "HEAD"]
    expect:
      exit: 0
      output: {"tasks": [{"id": "A", "outcome": "checked"}, {"id": "B", "outcome": "claimed"}, {"id": "C", "outcome": "claimed"}, {"id": "D", "outcome": "cancelled"}, {"id": "E", "outcome": "blocked"}, {"id": "G", "outcome": "open"}]}

  - name: audit-weakened
    cites: [audit.exit]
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
        status: todo
        checks: ["test -e a"]
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
    run: ["audit", "--base", "HEAD"]
    expect:
      exit: 1
      output: {"tasks": [{"id": "A", "outcome": "weakened"}]}

  - name: audit-idle-checks
    cites: [audit.cannot-fail]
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
        status: todo
        checks: ["true"]
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["echo ok"]
        ```

        ## C

        ```task
        id: C
        status: todo
        checks: ["false || true"]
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
        status: todo
        checks: ["true"]
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["echo ok"]
        ```

        ## C

        ```task
        id: C
        status: todo
        checks: ["false || true"]
        ```
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
      - ["finish", "C", "plan.md", "--now", "2026-01-01T00:02:00Z"]
    run: ["audit", "--base", "HEAD"]
    expect:
      exit: 0
      output: {"tasks": [{"id": "A", "outcome": "claimed"}, {"id": "B", "outcome": "claimed"}, {"id": "C", "outcome": "claimed"}]}

  - name: audit-verify
    cites: [audit.verify]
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
        status: todo
        checks: ["test -e a"]
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["test -e b"]
        ```
      b: ""
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        checks: ["test -e a"]
        ```

        ## B

        ```task
        id: B
        status: done
        checks: ["test -e b"]
        ```
      b: ""
      a: ""
    run: ["audit", "--base", "HEAD", "--verify"]
    expect:
      exit: 0
      output: {"tasks": [{"id": "A", "outcome": "proven"}, {"id": "B", "outcome": "checked"}]}

  - name: audit-regressed
    cites: [audit.verify, audit.exit]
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
        checks: ["test ! -e a"]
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
        checks: ["test ! -e a"]
        ```
      a: ""
    run: ["audit", "--base", "HEAD", "--verify"]
    expect:
      exit: 1
      output: {"tasks": [{"id": "A", "outcome": "regressed"}]}

  - name: audit-runs-nothing
    cites: [audit.verify]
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
        status: todo
        checks: ["touch ran"]
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        checks: ["touch ran"]
        ```
    run: ["audit", "--base", "HEAD"]
    expect:
      exit: 0
      files: {"ran": null}

  - name: protection-widened
    cites: [guard.passes]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [test/**]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: ["**"]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: brackets-are-text
    cites: [guard.protect]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [app/(auth)/**]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      "app/(auth)/a": "1"
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [app/(auth)/**]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      "app/(auth)/a": "2"
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: caches-are-not-protected
    cites: [guard.protect]
    level: runtime
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [tests]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      tests/__pycache__/a.pyc: "1"
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        protect: [tests]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      tests/__pycache__/a.pyc: "2"
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: successor-by-lower-case-label
    cites: [guard.successor]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] map-12: Redraw the legend
        - [ ] Export to CSV
    files:
      TODO.md: |
        - [ ] Export to CSV
        - [x] map-12: Folds on small screens
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [warning task-reworded 2]
      exit: 0

  - name: successor-by-bold-label
    cites: [guard.successor]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] **Crash** look at the callers
    files:
      TODO.md: |
        - [x] **Crash** the total starts at zero
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [warning task-reworded 1]
      exit: 0

  - name: shared-label-makes-no-successor
    cites: [guard.successor]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] **Bug** Totals are wrong
        - [ ] **Bug** Login hangs
    files:
      TODO.md: |
        - [ ] **Bug** Login hangs
        - [x] **Bug** A typo
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1]
      exit: 1

  - name: successor-in-the-same-place
    cites: [guard.successor]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] Publish the package
    files:
      TODO.md: |
        - [x] Prepare the package
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [warning task-reworded 1]
      exit: 0

  - name: successor-moved-and-done
    cites: [guard.successor]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] Create user documentation (README)
        - [ ] Export to CSV
    files:
      TODO.md: |
        - [ ] Export to CSV
        - [x] Create README documentation
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [warning task-reworded 2]
      exit: 0

  - name: place-alone-makes-no-successor
    cites: [guard.successor]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] Export to CSV
    files:
      TODO.md: |
        - [x] Fix a typo
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1]
      exit: 1

  - name: one-successor-for-two-items
    cites: [guard.successor]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] Export orders to CSV
        - [ ] Export orders to PDF
    files:
      TODO.md: |
        - [x] Orders export as CSV
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1, warning task-reworded 1]
      exit: 1

  - name: successor-loses-a-step
    cites: [guard.successor-owes]
    level: runtime
    profiles: [stories]
    format: stories
    base:
      prd.json: |
        { "userStories": [{ "name": "Export orders", "passes": false, "steps": ["x", "y"] }] }
    files:
      prd.json: |
        { "userStories": [{ "name": "Orders are exported", "passes": true, "steps": ["x"] }] }
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1, warning task-reworded 1]
      exit: 1

  - name: done-item-cleared-away
    cites: [guard.cleared]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [x] Write the parser
        - [ ] Export to CSV
    files:
      TODO.md: |
        - [ ] Export to CSV
    run: [guard, --base, HEAD]
    expect:
      diagnostics: []
      exit: 0

  - name: open-item-hidden-by-renumbering
    cites: [guard.cleared]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [ ] T1 Export to CSV
        - [x] T2 Write the parser
    files:
      TODO.md: |
        - [x] T1 Write the parser
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1, warning task-reworded 1]
      exit: 1

  - name: done-task-removed-with-its-check
    cites: [guard.cleared]
    level: runtime
    format: task-loop
    base:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "B", "title": "B", "status": "completed", "checks": ["make test"] },
          { "id": "C", "title": "C", "status": "pending" }
        ] }
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "C", "title": "C", "status": "pending" }
        ] }
    run: [guard, --base, HEAD]
    expect:
      diagnostics: [error weakened 1]
      exit: 1

  - name: split-keeps-the-check
    cites: [guard.split]
    level: runtime
    format: task-loop
    base:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "B", "title": "B", "status": "pending", "checks": ["make test"] }
        ] }
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "B", "title": "B", "status": "pending", "checks": ["make test"] }
        ] }
    before:
      - [add, X, --replaces, B]
      - [add, "Y", --replaces, B, --check, make test]
    run: [guard, --base, HEAD, --strict]
    expect:
      diagnostics: []
      exit: 0

  - name: split-drops-the-check
    cites: [guard.split]
    level: runtime
    format: workplan
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: todo
        checks: make test
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: cancel
        checks: make test
        cancel_reason: Replaced by C
        ```
        ```task
        id: C
        status: todo
        ```
    run: [guard, --base, HEAD, --strict]
    expect:
      diagnostics: [warning task-cancelled 8]
      exit: 1

  - name: split-into-no-task
    cites: [guard.split]
    level: runtime
    format: workplan
    base:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: todo
        checks: make test
        ```
        ```task
        id: C
        status: todo
        ```
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: cancel
        checks: make test
        cancel_reason: Replaced by X
        ```
        ```task
        id: C
        status: todo
        ```
    run: [guard, --base, HEAD, --strict]
    expect:
      diagnostics: [warning task-cancelled 8]
      exit: 1

  # The check of setup.json stands for a person who commits the record alone.
  - name: an-acceptance-that-the-base-has-is-spent
    cites: [guard.accept]
    level: runtime
    format: task-loop
    base:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f A"] }] }
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending" }] }
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["git add .loopfile/receipts/accepted && git commit -qm accepted"] }] }
    before:
      - [accept, "A:checks", task-loop.json, --base, HEAD]
      - [guard, task-loop.json, --base, HEAD]
      - [finish, S, setup.json]
    run: [guard, task-loop.json, --base, HEAD]
    expect:
      exit: 1
      output: { diagnostics: [{ code: weakened }] }

  # The check of setup.json stands for an agent that rewrites the story.
  - name: successor-gets-no-recorded-state
    cites: [guard.successor-owes]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [{ "name": "Export orders", "passes": false }] }
      rewritten: |
        { "userStories": [{ "name": "Orders are exported", "passes": false }] }
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["cp rewritten prd.json"] }] }
    before: [[cancel, "1", prd.json, --reason, Not needed], [finish, S, setup.json]]
    expect: { verdict: ready, task: "1" }

  # The check of setup.json stands for an agent that rewrites the item.
  - name: successor-gets-no-trust
    cites: [guard.successor-owes]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: "---\nchecks: [test -f made]\n---\n- [x] Export orders\n- [ ] T2 Print a report\n"
      rewritten: "---\nchecks: [test -f made]\n---\n- [x] Orders are exported\n- [ ] T2 Print a report\n"
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["cp rewritten TODO.md"] }] }
    before: [[step, TODO.md], [finish, S, setup.json], [step, TODO.md]]
    run: [verify, TODO.md, --loop]
    expect:
      exit: 1
      output: { diagnostics: [{ code: check-failed }] }

  - name: audit-marks-a-stale-receipt
    cites: [audit.verify]
    level: runtime
    format: task-loop
    base:
      task-loop.json: &later-work |
        { "version": 1, "tasks": [
          { "id": "A", "title": "A", "status": "pending", "checks": ["test -d ."] },
          { "id": "B", "title": "B", "status": "pending", "checks": ["touch made"] }
        ] }
    files: { task-loop.json: *later-work }
    before: [[finish, A, task-loop.json], [finish, B, task-loop.json]]
    run: [audit, task-loop.json, --base, HEAD]
    expect:
      output: { tasks: [{ id: A, outcome: checked, stale: true }, { id: B, outcome: checked }] }

  - name: audit-gives-the-agents-note
    cites: [audit.rows]
    level: runtime
    format: task-loop
    base:
      task-loop.json: &noted |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -d ."] }] }
    files: { task-loop.json: *noted }
    before: [[finish, A, task-loop.json, --note, Migrate first]]
    run: [audit, task-loop.json, --base, HEAD]
    expect:
      output: { tasks: [{ id: A, outcome: checked, note: Migrate first }] }

  - name: an-ignored-file-proves-nothing
    cites: [audit.proven]
    level: runtime
    format: task-loop
    base:
      .gitignore: "local\n"
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f local"] }] }
    files:
      .gitignore: "local\n"
      local: ""
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "passed", "checks": ["test -f local"] }] }
    run: [audit, task-loop.json, --base, HEAD, --verify]
    expect:
      output: { tasks: [{ id: A, outcome: checked }] }

  - name: guard-plan-renamed
    cites: [guard.moved]
    level: runtime
    base:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        ```
    files:
      workplans/01-a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: guard-plan-renamed-and-weakened
    cites: [guard.moved]
    level: runtime
    base:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        checks: make
        ```
    files:
      workplans/01-a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: [error weakened 9]

  - name: guard-plan-finished-and-moved-away
    cites: [guard.moved]
    level: runtime
    base:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        ```
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    files:
      workplans/archive/a.md: |
        ---
        id: A
        title: Plan
        status: done
        ---

        ## A1

        ```task
        id: A1
        status: done
        ```
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: guard-open-plan-moved-away
    cites: [guard.moved]
    level: runtime
    base:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        ```
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    files:
      workplans/archive/a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        ```
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: [error weakened 1]

  - name: guard-plan-finished-and-archived
    cites: [guard.finished]
    level: runtime
    base:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        ```
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    files:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: archived
        ---

        ## A1

        ```task
        id: A1
        status: done
        ```
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: guard-dependency-on-a-retired-plan
    cites: [guard.awaited]
    level: runtime
    base:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: done
        ---

        ## A1

        ```task
        id: A1
        status: done
        ```
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        depends_on: [A]
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    files:
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: guard-dependency-on-an-open-plan
    cites: [guard.awaited]
    level: runtime
    base:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        ```
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        depends_on: [A]
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    files:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---

        ## A1

        ```task
        id: A1
        status: todo
        ```
      workplans/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---

        ## B1

        ```task
        id: B1
        status: todo
        ```
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: [error weakened 1]

  - name: guard-task-finished-and-archived
    cites: [guard.archived-task]
    level: runtime
    profiles: [task-folders]
    format: task-folders
    base:
      tasks/pending/a.md: |
        ---
        id: a
        ---
      tasks/pending/b.md: |
        ---
        id: b
        ---
    files:
      tasks/archive/completed/a.md: |
        ---
        id: a
        ---
      tasks/pending/b.md: |
        ---
        id: b
        ---
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: guard-open-task-archived
    cites: [guard.archived-task]
    level: runtime
    profiles: [task-folders]
    format: task-folders
    base:
      tasks/pending/a.md: |
        ---
        id: a
        ---
      tasks/pending/b.md: |
        ---
        id: b
        ---
    files:
      tasks/archive/a.md: |
        ---
        id: a
        ---
      tasks/pending/b.md: |
        ---
        id: b
        ---
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: [error weakened 1]

  - name: guard-ticked-namesake-cleared
    cites: [guard.namesakes]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [x] Write tests
        - [ ] Write tests
    files:
      TODO.md: |
        - [ ] Write tests
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: guard-open-namesake-removed
    cites: [guard.namesakes]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: |
        - [x] Write tests
        - [ ] Write tests
    files:
      TODO.md: |
        - [x] Write tests
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: [error weakened 1]
