format: workplan
cases:
  - name: all-done-and-closed
    cites: [model.verdict, workplan.done]
    level: core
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
    expect:
      verdict: done
      task: null

  - name: cancelled-counts-as-closed
    cites: [model.verdict]
    level: core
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
        ```task
        id: B
        status: cancel
        ```
    expect:
      verdict: done
      task: null

  - name: first-open-task
    cites: [model.order]
    level: core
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
        ```
        ```task
        id: B
        status: todo
        ```
        ```task
        id: C
        status: todo
        ```
    expect:
      verdict: ready
      task: B
      action: work

  - name: only-blocked-left
    cites: [model.verdict]
    level: core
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
        ```
        ```task
        id: B
        status: blocked
        ```
    expect:
      verdict: blocked
      task: null

  - name: work-beside-a-blocked-task
    cites: [model.verdict]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: blocked
        ```
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: B

  - name: plan-left-active
    cites: [model.verdict, workplan.done]
    level: core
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
        ```
    expect:
      verdict: ready
      action: close-plan
      task: null

  - name: closed-over-an-open-task
    cites: [workplan.done]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: [warning closed-over-open 4]

  - name: closed-over-a-blocked-task
    cites: [workplan.done]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: finished
        ---
        ```task
        id: A
        status: wait
        ```
    expect:
      verdict: blocked
      task: null
      diagnostics: [warning closed-over-open 4]

  - name: plan-ready-runs
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: ready
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A

  - name: plan-todo-runs
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: todo
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A

  - name: plan-finished-is-closed
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: finished
        ---
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: done
      task: null

  - name: plan-completed-is-closed
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: completed
        ---
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: done
      task: null

  - name: plan-proposed-is-on-hold
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: proposed
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: blocked
      task: null

  - name: plan-paused-is-on-hold
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: paused
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: blocked
      task: null

  - name: plan-blocked-is-on-hold
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: blocked
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: blocked
      task: null

  - name: plan-backlog-is-on-hold
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: backlog
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: blocked
      task: null

  - name: plan-archived-is-on-hold
    cites: [workplan.status]
    level: core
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
        ```
    expect:
      verdict: blocked
      task: null

  - name: on-hold-with-all-tasks-done
    cites: [model.verdict]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: paused
        ---
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: blocked
      task: null

  - name: dependency-first
    cites: [model.ready]
    level: core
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
        depends_on: [B]
        ```
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: B

  - name: dependency-met
    cites: [model.ready]
    level: core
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
        depends_on: [B]
        ```
        ```task
        id: B
        status: done
        ```
    expect:
      verdict: ready
      task: A

  - name: one-of-two-dependencies-open
    cites: [model.ready]
    level: core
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
        depends_on: [B, C]
        ```
        ```task
        id: B
        status: done
        ```
        ```task
        id: C
        status: blocked
        ```
    expect:
      verdict: blocked
      task: null

  - name: cancelled-dependency-is-not-met
    cites: [model.ready]
    level: core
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
        depends_on: B
        ```
        ```task
        id: B
        status: cancel
        ```
    expect:
      verdict: blocked
      task: null

  - name: in-progress-waits-for-its-dependency
    cites: [model.ready]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: in_progress
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: B

  - name: in-progress-before-priority
    cites: [model.order]
    level: core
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
        priority: critical
        ```
        ```task
        id: B
        status: in_progress
        priority: low
        ```
    expect:
      verdict: ready
      task: B

  - name: priority-among-tasks-in-progress
    cites: [model.order]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: progress
        priority: low
        ```
        ```task
        id: B
        status: progress
        priority: high
        ```
    expect:
      verdict: ready
      task: B

  - name: priority-then-document-order
    cites: [model.order, read.priority]
    level: core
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
        priority: low
        ```
        ```task
        id: B
        status: todo
        priority: high
        ```
        ```task
        id: C
        status: todo
        priority: high
        ```
    expect:
      verdict: ready
      task: B

  - name: no-priority-is-medium-among-words
    cites: [read.priority]
    level: core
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
        priority: low
        ```
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: B

  - name: no-priority-is-last-among-numbers
    cites: [read.priority]
    level: core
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
        ```task
        id: B
        status: todo
        priority: 99
        ```
    expect:
      verdict: ready
      task: B

  - name: p-levels-are-the-words
    cites: [read.priority]
    level: core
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
        priority: High
        ```
        ```task
        id: B
        status: todo
        priority: P0
        ```
    expect:
      verdict: ready
      task: B

  - name: unknown-priority
    cites: [read.priority, read.warnings]
    level: core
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
        priority: urgent
        ```
        ```task
        id: B
        status: todo
        priority: high
        ```
    expect:
      verdict: ready
      task: B
      diagnostics: [warning unknown-priority 9]

  - name: optional-is-not-offered
    cites: [model.ready]
    level: core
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
        optional: true
        ```
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: B

  - name: optional-does-not-hold-done
    cites: [model.required, model.counts]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: todo
        optional: true
        ```
        ```task
        id: B
        status: done
        ```
    expect:
      verdict: done
      task: null
      output: {counts: {total: 2, todo: 1, in_progress: 0, blocked: 0, done: 1, cancelled: 0}}

  - name: only-optional-tasks
    cites: [model.required]
    level: core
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
        optional: true
        ```
    expect:
      verdict: ready
      task: A

  - name: optional-that-a-required-task-needs
    cites: [model.required]
    level: core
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
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        optional: true
        depends_on: C
        ```
        ```task
        id: C
        status: todo
        optional: true
        ```
    expect:
      verdict: ready
      task: C

  - name: needs-human
    cites: [workplan.needs-human]
    level: core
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
        needs_human: true
        ```
    expect:
      verdict: blocked
      task: null

  - name: needs-human-on-a-done-task
    cites: [workplan.needs-human]
    level: core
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
        needs_human: true
        ```
    expect:
      verdict: done
      task: null

  - name: assigned-to-the-caller
    cites: [model.assignee]
    level: core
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
        assignee: ann
        ```
        ```task
        id: B
        status: todo
        assignee: bob
        ```
    run: [next, plan.md, --worker, bob]
    expect:
      verdict: ready
      task: B

  - name: assigned-to-others-only
    cites: [model.assignee]
    level: core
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
        assignee: ann
        ```
        ```task
        id: B
        status: todo
        assignee: bob
        ```
    run: [next, plan.md, --worker, cy]
    expect:
      verdict: waiting
      task: null

  - name: assignees-without-a-worker
    cites: [model.assignee]
    level: core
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
        assignee: ann
        ```
        ```task
        id: B
        status: todo
        assignee: bob
        ```
    expect:
      verdict: ready
      task: A

  - name: several-by-path
    cites: [model.several]
    level: core
    files:
      a.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      b.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: todo
        priority: critical
        ```
    run: [next, b.md, a.md]
    expect:
      verdict: ready
      task: A

  - name: several-resume-first
    cites: [model.several]
    level: core
    files:
      a.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      b.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: in_progress
        ```
    run: [next, b.md, a.md]
    expect:
      verdict: ready
      task: B

  - name: several-ready-over-blocked
    cites: [model.several]
    level: core
    files:
      a.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: blocked
        ```
      b.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: todo
        ```
    run: [next, b.md, a.md]
    expect:
      verdict: ready
      task: B

  - name: several-blocked-over-done
    cites: [model.several]
    level: core
    files:
      a.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
      b.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: blocked
        ```
    run: [next, b.md, a.md]
    expect:
      verdict: blocked
      task: null

  - name: several-waiting-over-blocked
    cites: [model.several]
    level: core
    files:
      a.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: blocked
        ```
      b.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: B
        status: todo
        assignee: x
        ```
    run: [next, a.md, b.md, --worker, "y"]
    expect:
      verdict: waiting
      task: null

  - name: several-invalid-over-ready
    cites: [model.several]
    level: core
    files:
      a.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      b.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
    run: [next, b.md, a.md]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error no-tasks 1]

  - name: check-done-exits-0
    cites: [cli.verdict-exits]
    level: core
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
    run: [check-done, plan.md]
    expect:
      exit: 0
      verdict: done

  - name: check-done-exits-1
    cites: [cli.verdict-exits]
    level: core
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
    run: [check-done, plan.md]
    expect:
      exit: 1
      verdict: ready

  - name: check-done-exits-3
    cites: [cli.verdict-exits]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: blocked
        ```
    run: [check-done, plan.md]
    expect:
      exit: 3
      verdict: blocked

  - name: check-done-exits-4
    cites: [cli.verdict-exits]
    level: core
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
        assignee: ann
        ```
        ```task
        id: B
        status: todo
        assignee: bob
        ```
    run: [check-done, plan.md, --worker, cy]
    expect:
      exit: 4
      verdict: waiting

  - name: missing-file
    cites: [cli.missing, cli.verdict-exits]
    level: core
    run: [check-done, plan.md]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error file-unreadable 1]
      exit: 2

  - name: unknown-flag
    cites: [cli.missing]
    level: core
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
    run: [check-done, plan.md, --frobnicate]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error usage 1]

  - name: whole-report
    cites: [cli.report, cli.full-report]
    level: core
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
        ```

        ## B: Build it

        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: B
      output: {version: 1, action: work, counts: {total: 2, todo: 1, done: 1}, task: {id: B, title: Build it, path: plan.md, line: 13}, plans: [{path: plan.md, format: workplan, verdict: ready}]}

  - name: validate-passes-a-warning
    cites: [cli.validate]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: Todo
        ```
    run: [validate, plan.md]
    expect:
      diagnostics: [warning status-spelling 8]
      exit: 0
      output: {valid: true}

  - name: validate-strict-fails-a-warning
    cites: [cli.validate]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: Todo
        ```
    run: [validate, plan.md, --strict]
    expect:
      exit: 1
      output: {valid: false}

  - name: validate-reports-everything
    cites: [cli.validate, read.all-problems, diagnostics.line]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: dnoe
        ```
        ```task
        id: A
        status: todo
        depends_on: Z
        ```
    run: [validate, plan.md]
    expect:
      diagnostics: [error unknown-status 8, error duplicate-id 11, error unknown-dependency 13]
      exit: 1

  - name: validate-cannot-run
    cites: [cli.validate]
    level: diagnostics
    run: [validate, plan.md]
    expect:
      exit: 2

  - name: an-open-child-is-reported-at-its-status
    cites: [diagnostics.line]
    level: diagnostics
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [{ "id": "A", "title": "A", "passes": true, "subtasks": [
          { "id": "B", "title": "B",
            "passes": false }
        ] }] }
    expect: { verdict: ready, task: B, diagnostics: [warning open-child 3] }

  - name: a-story-has-checks-and-criteria-under-several-keys
    cites: [stories.fields]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [{ "id": "A", "title": "A", "passes": false, "testCommands": ["two"], "checks": ["one"],
          "steps": [{ "id": "s", "given": "a cart", "then": "a total" }], "acceptanceCriteria": ["It adds up"] }] }
    run: [show, A, prd.json]
    expect:
      output: { task: { checks: [one, two], criteria: [It adds up, "a cart: a total"] } }
