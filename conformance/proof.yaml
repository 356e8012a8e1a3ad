format: workplan
cases:
  - name: passing-check
    cites: [proof.checks, proof.receipt, proof.hash]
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
    level: runtime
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
        checks: sleep 15
        ```
    run: [finish, A, --timeout, 100ms]
    expect:
      refusal: check-failed

  - name: edit-during-a-check-is-kept
    cites: [proof.changed]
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
    level: runtime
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
    level: runtime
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
    level: runtime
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
    level: runtime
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
    level: runtime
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
    level: runtime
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
    level: runtime
    profiles: [stories]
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
    level: runtime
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
    level: runtime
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
    level: runtime
    profiles: [stories]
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
        check: exit 1
        ```
    run: [finish, A]
    expect:
      refusal: check-failed

  - name: verify-writes-receipts
    cites: [proof.verify]
    level: runtime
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
    level: runtime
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
    level: runtime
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
    level: runtime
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

  - name: first-line-fails
    cites: [proof.lines]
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
        checks: ["false\ntrue"]
        ```
    run: ["finish", "A", "plan.md"]
    expect:
      refusal: check-failed

  - name: negated-line-fails
    cites: [proof.lines]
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
        checks: ["! true\ntrue"]
        ```
    run: ["finish", "A", "plan.md"]
    expect:
      refusal: check-failed

  - name: chained-line-fails
    cites: [proof.lines]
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
        checks: ["false && true\ntrue"]
        ```
    run: ["finish", "A", "plan.md"]
    expect:
      refusal: check-failed

  - name: lines-share-a-shell
    cites: [proof.lines]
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
        checks: ["x=1\nif [ $x = 2 ]; then\n  false\nfi\ntest $x = 1"]
        ```
    run: ["finish", "A", "plan.md"]
    expect:
      output: {"state": "done"}

  - name: plan-check-fails
    cites: [proof.plan-checks]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        checks: ["false"]
        ---

        ## A

        ```task
        id: A
        status: todo
        checks: ["true"]
        ```
    run: ["finish", "A", "plan.md"]
    expect:
      refusal: check-failed

  - name: plan-check-runs-last
    cites: [proof.plan-checks]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        checks: echo plan >> order
        ---

        ## A

        ```task
        id: A
        status: todo
        checks: ["echo own >> order"]
        ```
      .loopfile/settings.json: |
        { "checks": ["echo settings >> order"] }
    run: ["finish", "A", "plan.md"]
    expect:
      files: {"order": "own\nplan\nsettings\n"}

  - name: plan-check-in-stories
    cites: [proof.plan-checks]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "checks": ["false"], "userStories": [{ "id": "A", "title": "A", "passes": false }] }
    run: ["finish", "A"]
    expect:
      refusal: check-failed

  - name: plan-check-in-task-loop
    cites: [proof.plan-checks]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |
        { "version": 1, "checks": ["false"], "tasks": [{ "id": "A", "title": "A", "status": "pending" }] }
    run: ["finish", "A", "task-loop.json"]
    expect:
      refusal: check-failed

  - name: plan-check-in-taskmaster
    cites: [proof.plan-checks]
    level: runtime
    profiles: [taskmaster]
    format: taskmaster
    files:
      tasks.json: |
        { "checks": ["false"], "master": { "tasks": [{ "id": 1, "title": "A", "status": "pending" }] } }
    run: ["finish", "1", "tasks.json"]
    expect:
      refusal: check-failed

  - name: settings-check-on-checklist
    cites: [proof.plan-checks]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [x] T1 Write
      .loopfile/settings.json: |
        { "checks": ["false"] }
    run: ["next", "TODO.md", "--verified"]
    expect:
      verdict: ready
      task: T1
      action: verify

  - name: receipt-without-the-plan-check
    cites: [proof.plan-checks]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        checks: exit 0
        ---

        ## A

        ```task
        id: A
        status: done
        checks: ["true"]
        ```
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        {"version": 1, "plan": "plan.md", "task": "A", "hash": "796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5", "at": "2026-01-01T00:00:00.000Z", "worker": "default", "commit": null}
    run: ["check-done", "plan.md", "--verified"]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: plan-check-is-no-text
    cites: [proof.plan-unreadable]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        checks:
          - grep a: b
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
    run: ["finish", "A", "plan.md"]
    expect:
      refusal: check-failed

  - name: plan-checks-misspelt
    cites: [proof.plan-unreadable]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        check: [make]
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
    run: ["finish", "A", "plan.md"]
    expect:
      refusal: check-failed

  - name: plan-check-is-no-text-opens
    cites: [proof.plan-unreadable]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        checks: 5
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: ["warning invalid-value 5"]

  - name: fresh-after-finish
    cites: [proof.fresh]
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
        checks: ["true"]
        ```
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: done

  - name: fresh-wants-a-receipt
    cites: [proof.fresh]
    level: runtime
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
        checks: ["true"]
        ```
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: stale-after-later-work
    cites: [proof.fresh]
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
        checks: ["true"]
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["touch made"]
        ```
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: stale-proof-is-verified
    cites: [proof.fresh, proof.verified]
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
        checks: ["true"]
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["touch made"]
        ```
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["check-done", "plan.md", "--verified"]
    expect:
      verdict: done

  - name: work-goes-before-stale-proof
    cites: [proof.fresh]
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
        checks: ["true"]
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["touch made"]
        ```

        ## C

        ```task
        id: C
        status: todo
        ```
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["next", "plan.md", "--fresh"]
    expect:
      verdict: ready
      task: C
      action: work

  - name: receipt-without-tree-is-stale
    cites: [proof.fresh]
    level: runtime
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
        checks: ["true"]
        ```
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        {"version": 1, "plan": "plan.md", "task": "A", "hash": "796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5", "at": "2026-01-01T00:00:00.000Z", "worker": "default", "commit": null}
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: receipt-without-tree-is-verified
    cites: [proof.verified]
    level: runtime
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
        checks: ["true"]
        ```
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        {"version": 1, "plan": "plan.md", "task": "A", "hash": "796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5", "at": "2026-01-01T00:00:00.000Z", "worker": "default", "commit": null}
    run: ["check-done", "plan.md", "--verified"]
    expect:
      verdict: done

  - name: content-hash
    cites: [proof.content]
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
        checks: ["true"]
        ```
      a: |
        x
    run: ["finish", "A", "plan.md"]
    expect:
      contains: {".loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json": ["863fb034fa442a5570992758a0a1d4a005268c00197732e6b1eb597772d3450c"]}

  - name: content-hash-in-git
    cites: [proof.content]
    level: runtime
    base:
      a: |
        old
      gone: |
        x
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
      a: |
        x
    run: ["finish", "A", "plan.md"]
    expect:
      contains: {".loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json": ["863fb034fa442a5570992758a0a1d4a005268c00197732e6b1eb597772d3450c"]}

  - name: logs-and-ignored-files
    cites: [proof.left-out]
    level: runtime
    base:
      .gitignore: |
        out/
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
        checks: ["mkdir out; touch out/a a.log nohup.out progress.txt"]
        ```
      .gitignore: |
        out/
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: done

  - name: untracked-file-counts
    cites: [proof.left-out]
    level: runtime
    base:
      .gitignore: |
        out/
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
        checks: ["touch made"]
        ```
      .gitignore: |
        out/
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: stored-fresh-receipt
    cites: [proof.content]
    level: runtime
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
        checks: ["true"]
        ```
      a: |
        x
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        {"version": 1, "plan": "plan.md", "task": "A", "hash": "796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5", "at": "2026-01-01T00:00:00.000Z", "worker": "default", "commit": null, "tree": {"hash": "863fb034fa442a5570992758a0a1d4a005268c00197732e6b1eb597772d3450c", "without": ["plan.md"]}}
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: done

  - name: failure-outweighs-receipt
    cites: [proof.seen-failing]
    level: runtime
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
        checks: ["true"]
        ```
      a: |
        x
      .loopfile/receipts/plan-md-3e08a32d/a-c40bf6cc.json: |
        {"version": 1, "plan": "plan.md", "task": "A", "hash": "796dcde03846b71b2addda0444294c6025adf3d1c0805e72c58ff52ec98f09c5", "at": "2026-01-01T00:00:00.000Z", "worker": "default", "commit": null, "tree": {"hash": "863fb034fa442a5570992758a0a1d4a005268c00197732e6b1eb597772d3450c", "without": ["plan.md"]}}
      .loopfile/failures/plan-md-3e08a32d/a-c40bf6cc.json: |
        {"version": 1, "plan": "plan.md", "task": "A", "at": "2026-01-01T00:00:00.000Z", "summary": "It failed.", "output": ""}
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: one-verify-renews-all
    cites: [proof.renews]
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
        checks: ["echo a >> stamp"]
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["echo b >> stamp"]
        ```
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
      - ["verify", "plan.md"]
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: done

  - name: true-only-once
    cites: [proof.once]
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
        checks: ["test ! -e made"]
        recheck: false
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["touch made"]
        ```
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["verify", "plan.md"]
    expect:
      exit: 0
      output: {"passed": ["B"], "failed": []}

  - name: true-only-once-is-fresh
    cites: [proof.once]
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
        checks: ["test ! -e made"]
        recheck: false
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["touch made"]
        ```
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: done

  - name: true-only-once-needs-a-receipt
    cites: [proof.once]
    level: runtime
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
        checks: ["false"]
        recheck: false
        ```
    run: ["verify", "plan.md"]
    expect:
      exit: 1
      output: {"failed": ["A"]}

  - name: plan-check-reopens-the-last-task
    cites: [proof.blame]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        checks: echo >> runs; test $(wc -l < runs) -lt 3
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
        ```
    before:
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["verify", "plan.md", "--reopen"]
    expect:
      exit: 1
      contains: {"plan.md": ["id: A\nstatus: todo", "id: B\nstatus: done"]}

  - name: regression-reopens
    cites: [proof.rivals, proof.verify]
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
        checks: ["test ! -e made"]
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["touch made"]
        ```
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["verify", "plan.md", "--reopen"]
    expect:
      exit: 1
      contains: {"plan.md": ["id: A\nstatus: todo"], ".loopfile/failures/plan-md-3e08a32d/a-c40bf6cc.json": ["\"B\""]}

  - name: second-regression-blocks
    cites: [proof.rivals]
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
        checks: ["test ! -e made"]
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: ["touch made"]
        ```
      .loopfile/history/plan-md-3e08a32d/a-c40bf6cc.json: |
        {"version": 1, "plan": "plan.md", "task": "A", "brokenBy": ["B"]}
    before:
      - ["finish", "A", "plan.md", "--now", "2026-01-01T00:00:00Z"]
      - ["finish", "B", "plan.md", "--now", "2026-01-01T00:01:00Z"]
    run: ["verify", "plan.md", "--reopen"]
    expect:
      exit: 1
      contains: {"plan.md": ["id: A\nstatus: blocked", "A and B"]}

  - name: plan-check-in-a-tag
    cites: [proof.plan-checks]
    level: runtime
    profiles: [taskmaster]
    format: taskmaster
    files:
      tasks.json: |
        { "master": { "checks": ["false"], "tasks": [{ "id": 1, "title": "A", "status": "pending" }] } }
    run: ["finish", "1", "tasks.json"]
    expect:
      refusal: check-failed

  - name: plan-check-in-checklist
    cites: [proof.plan-checks]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        ---
        checks: ["false"]
        ---
        - [ ] T1 Write
    run: ["finish", "T1", "TODO.md"]
    expect:
      refusal: check-failed

  - name: broken-checklist-frontmatter
    cites: [proof.plan-unreadable]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        ---
        checks: ["true"
        ---
        - [ ] T1 Write
    run: ["finish", "T1", "TODO.md"]
    expect:
      refusal: check-failed

  - name: fixture-log-counts
    cites: [proof.left-out]
    level: runtime
    base:
      test/a: ""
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
        checks: touch test/expected.log
        ```
      test/a: ""
    before:
      - ["finish", "A"]
      - ["finish", "B"]
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: mode-counts
    cites: [proof.content]
    level: runtime
    base:
      test/a: ""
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
        checks: chmod +x test/a
        ```
      test/a: ""
    before:
      - ["finish", "A"]
      - ["finish", "B"]
    run: ["check-done", "plan.md", "--fresh"]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: content-is-in-the-order-of-bytes
    cites: [proof.content]
    level: runtime
    format: task-loop
    base:
      task-loop.json: &checked-once |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -d ."] }] }
    files: { task-loop.json: *checked-once, a/b: "x\n", a.b: "x\n", B: "x\n" }
    run: [finish, A, task-loop.json]
    expect:
      contains:
        .loopfile/receipts/task-loop-json-3254baeb/a-c40bf6cc.json:
          - 67d6fff2d2d96294e27eecf4467c69e9927e81c0da5c3138e9e9e202e9a222b6
