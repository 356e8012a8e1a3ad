format: worker-loop
profiles: [queue]
cases:
  - name: worker-loop
    cites: [states.worker]
    level: diagnostics
    files:
      forge-worker-loop.json: |
        { "agent": "anvil", "max_idle_checks": 10, "idle_count": 0, "poll_interval": 5, "started_at": "2026-01-29T10:00:00+01:00" }
    run: [validate, forge-worker-loop.json]
    expect:
      diagnostics: []

  - name: worker-without-a-name
    cites: [states.worker]
    level: diagnostics
    files:
      forge-worker-loop.json: |
        { "idle_count": 0 }
    run: [validate, forge-worker-loop.json]
    expect:
      diagnostics: [error missing-key 1]
      exit: 1

  - name: negative-idle-count
    cites: [read.schema]
    level: diagnostics
    files:
      forge-worker-loop.json: |
        { "agent": "a", "idle_count": -1 }
    run: [validate, forge-worker-loop.json]
    expect:
      diagnostics: [error invalid-value 1]
      exit: 1

  - name: worker-loop-is-never-done
    cites: [states.no-verdict]
    level: core
    files:
      forge-worker-loop.json: |
        { "agent": "a" }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error not-a-plan 1]

  - name: ralph-with-a-limit
    cites: [states.ralph]
    level: diagnostics
    profiles: [ralph-loop]
    format: ralph-loop
    files:
      state.md: |
        ---
        active: true
        iteration: 2
        max_iterations: 20
        completion_promise: null
        session_id:
        ---
        Do it.
    run: [validate, state.md]
    expect:
      diagnostics: []

  - name: ralph-with-a-promise
    cites: [states.ralph]
    level: diagnostics
    profiles: [ralph-loop]
    format: ralph-loop
    files:
      state.md: |
        ---
        active: true
        iteration: 2
        max_iterations: 0
        completion_promise: "DONE"
        session_id:
        ---
        Do it.
    run: [validate, state.md]
    expect:
      diagnostics: []

  - name: ralph-unbounded
    cites: [states.ralph]
    level: diagnostics
    profiles: [ralph-loop]
    format: ralph-loop
    files:
      state.md: |
        ---
        active: true
        iteration: 2
        max_iterations: 0
        completion_promise: null
        session_id:
        ---
        Do it.
    run: [validate, state.md]
    expect:
      diagnostics: [warning unbounded-loop 4]

  - name: ralph-is-never-done
    cites: [states.no-verdict]
    level: core
    profiles: [queue, ralph-loop]
    format: ralph-loop
    files:
      state.md: |
        ---
        active: true
        iteration: 2
        max_iterations: 20
        completion_promise: null
        session_id:
        ---
        Do it.
    expect:
      verdict: invalid
      task: null
      diagnostics: [error not-a-plan 1]

  - name: ralph-loop-has-no-verdict
    cites: [states.ralph-no-verdict]
    level: core
    profiles: [ralph-loop]
    format: ralph-loop
    files:
      ralph-loop.local.md: |
        ---
        iteration: 1
        max_iterations: 5
        ---
        Fix it.
    expect:
      verdict: invalid
      diagnostics: [error not-a-plan 1]
