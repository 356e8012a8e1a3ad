format: workplan
cases:
  - name: passing-check
    cites: [proof.checks, proof.receipt, proof.hash]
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
    run: [finish, A]
    expect:
      files:
        plan.md: |
          ---
          id: WP
          title: Plan
          status: done
          ---
          ```task
          id: A
          status: done
          checks: ["true"]
          ```
      contains:
        .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json:
          - 796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5

  - name: failing-check
    cites: [proof.checks]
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
        checks: ["false", "echo > ran"]
        ```
    run: [finish, A]
    expect:
      refusal: check-failed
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
          checks: ["false", "echo > ran"]
          ```
        ran: null
        .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: null

  - name: checks-run-from-the-root
    cites: [proof.checks]
    files:
      workplans/a.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        checks: test -d workplans
        ```
    run: [finish, A]
    expect:
      output: {state: done}

  - name: time-out
    cites: [proof.timeout]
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
        checks: sleep 15
        ```
    run: [finish, A, --timeout, 100ms]
    expect:
      refusal: check-failed

  - name: edit-during-a-check-is-kept
    cites: [proof.changed]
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
        checks: echo note >> plan.md
        ```
    run: [finish, A]
    expect:
      files:
        plan.md: |
          ---
          id: WP
          title: Plan
          status: done
          ---
          ```task
          id: A
          status: done
          checks: echo note >> plan.md
          ```
          note

  - name: checks-changed-while-they-ran
    cites: [proof.changed]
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
        checks: cp other plan.md
        ```
      other: |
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
    run: [finish, A]
    expect:
      refusal: checks-changed

  - name: done-without-a-receipt
    cites: [proof.verified]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["true"]
        ```
    run: [next, --verified]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: receipts-are-not-needed-by-default
    cites: [proof.verified]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["true"]
        ```
    expect:
      verdict: done
      task: null

  - name: done-without-checks
    cites: [proof.verified]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
    run: [next, --verified]
    expect:
      verdict: done
      task: null

  - name: matching-receipt
    cites: [proof.hash]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["true"]
        ```
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        { "version": 1, "plan": "plan.md", "task": "A", "hash": "796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5", "at": "2026-01-29T10:00:00Z", "worker": "ann", "commit": null }
    run: [next, --verified]
    expect:
      verdict: done
      task: null

  - name: receipt-for-other-checks
    cites: [proof.hash]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["true"]
        ```
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        { "version": 1, "plan": "plan.md", "task": "A", "hash": "af22c6b541b642f6f104e937e88a9ef2f75867ef5ad4368157c388fd749692c2", "at": "2026-01-29T10:00:00Z", "worker": "ann", "commit": null }
    run: [next, --verified]
    expect:
      verdict: ready
      task: A

  - name: receipt-for-another-plan
    cites: [proof.hash]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["true"]
        ```
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        { "version": 1, "plan": "old.md", "task": "A", "hash": "796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5", "at": "2026-01-29T10:00:00Z", "worker": "ann", "commit": null }
    run: [next, --verified]
    expect:
      verdict: ready
      task: A

  - name: hash-covers-criteria
    cites: [proof.hash, stories.fields]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "A", "title": "Story A", "passes": true, "testCommands": ["true"], "acceptanceCriteria": ["Größe"] }
        ] }
      .loopfile/receipts/prd-json-30233cd3/a-c40bf6cc.json: |
        { "version": 1, "plan": "prd.json", "task": "A", "hash": "aec8a55abcc9903a2e17e1e53cfd0f9a3991f2ffa26c13b41f2a41ab291a23e7", "at": "2026-01-29T10:00:00Z", "worker": "ann", "commit": null }
    run: [next, --verified]
    expect:
      verdict: done
      task: null

  - name: finish-proves-a-done-task
    cites: [proof.receipt]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["true"]
        ```
    before:
      - [finish, A]
    run: [next, --verified]
    expect:
      verdict: done
      task: null

  - name: reopen-removes-the-receipt
    cites: [proof.receipt]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["true"]
        ```
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        { "version": 1, "plan": "plan.md", "task": "A", "hash": "796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5", "at": "2026-01-29T10:00:00Z", "worker": "ann", "commit": null }
    run: [reopen, A]
    expect:
      files:
        .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: null

  - name: failing-finish-removes-the-receipt
    cites: [proof.receipt]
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
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        { "version": 1, "plan": "plan.md", "task": "A", "hash": "af22c6b541b642f6f104e937e88a9ef2f75867ef5ad4368157c388fd749692c2", "at": "2026-01-29T10:00:00Z", "worker": "ann", "commit": null }
    run: [finish, A]
    expect:
      refusal: check-failed
      files:
        .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: null

  - name: start-removes-the-receipt
    cites: [proof.receipt]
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
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        { "version": 1, "plan": "plan.md", "task": "A", "hash": "796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5", "at": "2026-01-29T10:00:00Z", "worker": "ann", "commit": null }
    run: [start, A]
    expect:
      files:
        .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: null

  - name: check-that-is-no-text
    cites: [proof.unreadable]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "checks": [{ "command": "false" }] }
        ] }
    run: [finish, a]
    expect:
      refusal: check-failed

  - name: misspelt-checks
    cites: [proof.unreadable]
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
        check: exit 1
        ```
    run: [finish, A]
    expect:
      refusal: check-failed

  - name: verify-writes-receipts
    cites: [proof.verify]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["true"]
        ```
    before:
      - [verify]
    run: [next, --verified]
    expect:
      verdict: done
      task: null

  - name: verify-runs-a-command-once
    cites: [proof.verify]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: echo x >> runs
        ```
        ```task
        id: B
        status: done
        checks: echo x >> runs
        ```
    run: [verify]
    expect:
      files:
        runs: |
          x

  - name: verify-finds-a-regression
    cites: [proof.verify]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["false"]
        ```
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        { "version": 1, "plan": "plan.md", "task": "A", "hash": "af22c6b541b642f6f104e937e88a9ef2f75867ef5ad4368157c388fd749692c2", "at": "2026-01-29T10:00:00Z", "worker": "ann", "commit": null }
    run: [verify]
    expect:
      diagnostics: [error check-failed 6]
      exit: 1
      files:
        plan.md: |
          ---
          id: WP
          title: Plan
          status: done
          ---
          ```task
          id: A
          status: done
          checks: ["false"]
          ```
        .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: null

  - name: verify-reopens
    cites: [proof.verify]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        checks: ["false"]
        ```
    run: [verify, --reopen]
    expect:
      exit: 1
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

  - name: guard-progress-and-additions
    cites: [guard.passes]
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
        Notes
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
