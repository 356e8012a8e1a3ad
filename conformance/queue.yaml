format: queue
profiles: [queue]
cases:
  - name: verdict-empty
    cites: [queue.machine]
    level: core
    files:
      q.md: |
        ---
        status: idle
        queue: []
        ---
    expect:
      verdict: done
      task: null
      action: null

  - name: verdict-queued
    cites: [queue.machine]
    level: core
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    expect:
      verdict: ready
      task: b
      action: dequeue

  - name: verdict-planning
    cites: [queue.machine]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    expect:
      verdict: ready
      task: a
      action: plan

  - name: verdict-approval
    cites: [queue.machine]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    expect:
      verdict: blocked
      task: null
      action: null

  - name: verdict-executing
    cites: [queue.machine]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    expect:
      verdict: ready
      task: a
      action: execute

  - name: verdict-retrying
    cites: [queue.machine]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    expect:
      verdict: ready
      task: a
      action: retry

  - name: verdict-escalated
    cites: [queue.machine]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    expect:
      verdict: blocked
      task: null
      action: null

  - name: verdict-complete
    cites: [queue.machine]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    expect:
      verdict: ready
      task: a
      action: archive

  - name: idle-as-nulls
    cites: [queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task:
          id: null
          phase: null
          retries: 0
        queue:
        completed: null
        ---
    expect:
      verdict: done
      task: null

  - name: idle-as-zero
    cites: [queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: 0
        ---
    expect:
      verdict: done
      task: null

  - name: loosely-typed
    cites: [queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, phase: RETRYING, retries: "3", feedback: [x, y]}
        completed: [{description: Old}]
        ---
    expect:
      verdict: blocked
      task: null

  - name: idle-as-blanks
    cites: [queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: {id: "", description: ""}
        ---
    expect:
      verdict: done
      task: null

  - name: phase-in-lower-case
    cites: [queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: executing, retries: 0}
        ---
    expect:
      verdict: ready
      task: a
      diagnostics: [warning status-spelling 3]

  - name: live-lock-iso
    cites: [queue.lock-verdict, queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: null
        locked_by: 2026-01-29T09:55:00Z
        lock_expiry: 2026-01-29T11:05:00+01:00
        ---
    run: [next, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: waiting
      task: null

  - name: live-lock-with-a-space
    cites: [queue.lock-verdict, queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: null
        locked_by: 2026-01-29 09:55:00
        ---
    run: [next, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: waiting
      task: null

  - name: live-lock-compact
    cites: [queue.lock-verdict, queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: null
        locked_by: 20260129-095500
        lock_expiry: 10m
        ---
    run: [next, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: waiting
      task: null

  - name: live-lock-in-a-european-zone
    cites: [queue.lock-verdict, queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: null
        locked_by: Thu Jan 29 10:55:00 CET 2026
        ---
    run: [next, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: waiting
      task: null

  - name: live-lock-in-seconds
    cites: [queue.lock-verdict, queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: null
        locked_by: 1769680500
        ---
    run: [next, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: waiting
      task: null

  - name: live-lock-from-date
    cites: [queue.lock-verdict, queue.lenient]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: null
        locked_by: Thu Jan 29 09:55:00 UTC 2026
        ---
    run: [next, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: waiting
      task: null

  - name: expired-lock
    cites: [queue.lock-verdict]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        locked_by: 2026-01-29T09:55:00Z
        lock_token: mine
        iteration: 4
        ---
    run: [next, q.md, --now, "2026-01-29T10:05:00Z"]
    expect:
      verdict: ready
      task: a
      diagnostics: [warning expired-lock 4]

  - name: unknown-phase
    cites: [queue.corrupt]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTE, retries: 0}
        ---
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-status 3]

  - name: task-without-a-phase
    cites: [queue.corrupt]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: {id: a}
        ---
    expect:
      verdict: invalid
      task: null
      diagnostics: [error state-mismatch 3]

  - name: running-without-a-task
    cites: [queue.corrupt]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: null
        ---
    expect:
      verdict: invalid
      task: null
      diagnostics: [error state-mismatch 2]

  - name: running-without-a-task-after-a-lock
    cites: [queue.corrupt]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: null
        locked_by: 2020-01-01
        ---
    expect:
      verdict: invalid
      task: null
      diagnostics: [error state-mismatch 2, warning expired-lock 4]

  - name: described-task-without-a-phase
    cites: [queue.corrupt]
    level: core
    files:
      q.md: |
        ---
        status: running
        active_task: {phase: idle, description: Work}
        ---
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-status 3]

  - name: cut-off-manifest
    cites: [queue.manifest]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
      m.json: '{"userStories": ['
    run: [queue, event, planned, --state, q.md, --manifest, m.json]
    expect:
      exit: 2
      refusal: json-syntax

  - name: unknown-keys-move-with-their-task
    cites: [queue.preserve]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0, ticket: J-1}
        queue:
          - id: b
            ticket: J-2
          - id: 007
            size: 1.10
        ---
    run: [queue, event, archive, --state, q.md]
    expect:
      output: {completed: [{id: a, ticket: J-1}]}
      contains:
        q.md:
          - |
            active_task:
              ticket: J-2
          - |
            queue:
              - id: 007
                size: 1.10

  - name: misspelt-queue
    cites: [queue.corrupt]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: null
        queu: [{id: b}]
        ---
    expect:
      verdict: invalid
      task: null
      diagnostics: [error near-miss-key 4]

  - name: cut-off
    cites: [queue.corrupt]
    level: core
    files:
      q.md: |
        ---
        status: idle
        active_task: null
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unclosed-frontmatter 1]

  - name: corrupt-file-is-kept
    cites: [queue.corrupt]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        active_task: null
    run: [queue, add, x, --state, q.md]
    expect:
      exit: 2
      files:
        q.md: |
          ---
          status: idle
          active_task: null

  - name: reset-keeps-a-copy
    cites: [queue.corrupt]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        active_task: null
    run: [queue, reset, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: done
      files:
        q.md.20260129T100000Z.bak: |
          ---
          status: idle
          active_task: null

  - name: add-creates-the-file
    cites: [queue.add]
    level: runtime
    run: [queue, add, Fix the login bug today, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      output: {id: 20260129-100000-fix-the-login-bug, position: 0, active: {phase: PLANNING}}

  - name: add-twice-in-one-second
    cites: [queue.add]
    level: runtime
    before:
      - [queue, add, Fix the login bug today, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    run: [queue, add, Fix the login bug today, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      output: {id: 20260129-100000-fix-the-login-bug-2, position: 1}

  - name: add-without-letters
    cites: [queue.add]
    level: runtime
    run: [queue, add, ../.., --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      output: {id: 20260129-100000-task}

  - name: add-needs-no-token
    cites: [queue.token]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        locked_by: 2026-01-29T09:55:00Z
        lock_token: mine
        iteration: 4
        ---
    run: [queue, add, Fix the login bug today, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      output: {position: 1}

  - name: begin
    cites: [queue.begin]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, begin, --interval, 15m, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      action: execute
      output: {iteration: 1}
      contains:
        q.md:
          - "2026-01-29T10:30:00Z"

  - name: begin-under-a-live-lock
    cites: [queue.begin, cli.refusal]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        locked_by: 2026-01-29T09:55:00Z
        lock_token: mine
        iteration: 4
        ---
    run: [queue, begin, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      exit: 4
      files:
        q.md: |
          ---
          status: running
          active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
          locked_by: 2026-01-29T09:55:00Z
          lock_token: mine
          iteration: 4
          ---

  - name: begin-takes-over
    cites: [queue.begin]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        locked_by: 2026-01-29T09:55:00Z
        lock_token: mine
        iteration: 4
        ---
    run: [queue, begin, --state, q.md, --now, "2026-01-29T10:05:00Z"]
    expect:
      output: {iteration: 5}

  - name: event-without-the-token
    cites: [queue.token]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        locked_by: 2026-01-29T09:55:00Z
        lock_token: mine
        iteration: 4
        ---
    run: [queue, event, succeed, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      refusal: lock-held
      files:
        q.md: |
          ---
          status: running
          active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
          locked_by: 2026-01-29T09:55:00Z
          lock_token: mine
          iteration: 4
          ---

  - name: event-with-the-token
    cites: [queue.token]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        locked_by: 2026-01-29T09:55:00Z
        lock_token: mine
        iteration: 4
        ---
    run: [queue, event, succeed, --state, q.md, --token, mine, --now, "2026-01-29T10:00:00Z"]
    expect:
      output: {active: {phase: COMPLETE}}

  - name: stale-end
    cites: [queue.token]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        locked_by: 2026-01-29T09:55:00Z
        lock_token: mine
        iteration: 4
        ---
    run: [queue, end, --token, old, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      refusal: lock-held
      files:
        q.md: |
          ---
          status: running
          active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
          locked_by: 2026-01-29T09:55:00Z
          lock_token: mine
          iteration: 4
          ---

  - name: end-clears-the-lock
    cites: [queue.token]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        locked_by: 2026-01-29T09:55:00Z
        lock_token: mine
        iteration: 4
        ---
    before:
      - [queue, end, --token, mine, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    run: [next, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: ready
      task: a

  - name: third-revision-goes-on
    cites: [queue.revise]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0, revisions: 2, manifest_path: m.md}
        ---
    run: [queue, event, revise, --state, q.md]
    expect:
      output: {active: {phase: APPROVAL}}

  - name: succeed-over-an-open-manifest
    cites: [queue.manifest]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
      m.json: |
        { "version": 1, "tasks": [
          { "id": "x", "title": "Task x", "status": "pending" }
        ] }
    before:
      - [queue, event, planned, --state, q.md, --manifest, m.json]
      - [queue, event, approve, --state, q.md]
    run: [queue, event, succeed, --state, q.md]
    expect:
      refusal: manifest-not-done

  - name: succeed-after-the-manifest-is-done
    cites: [queue.manifest]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
      m.json: |
        { "version": 1, "tasks": [
          { "id": "x", "title": "Task x", "status": "pending" }
        ] }
    before:
      - [queue, event, planned, --state, q.md, --manifest, m.json]
      - [queue, event, approve, --state, q.md]
      - [finish, x, workhorse-tasks/a/manifest.md]
    run: [queue, event, succeed, --state, q.md]
    expect:
      output: {active: {phase: COMPLETE}}

  - name: skipped-deliverable
    cites: [queue.manifest]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
      m.json: |
        { "version": 1, "tasks": [
          { "id": "x", "title": "Task x", "status": "pending" }
        ] }
    before:
      - [queue, event, planned, --state, q.md, --manifest, m.json]
      - [queue, event, approve, --state, q.md]
      - [queue, event, fail, --state, q.md]
      - [queue, event, fail, --state, q.md]
      - [queue, event, fail, --state, q.md]
      - [queue, event, skip-deliverable, x, --state, q.md]
    run: [queue, event, succeed, --state, q.md]
    expect:
      output: {active: {phase: COMPLETE}}
      files:
        m.json: |
          { "version": 1, "tasks": [
            { "id": "x", "title": "Task x", "status": "pending" }
          ] }

  - name: manifest-is-gone
    cites: [queue.manifest]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0, manifest_path: m.md, manifest_format: workplan}
        ---
    run: [queue, event, succeed, --state, q.md]
    expect:
      refusal: manifest-not-done

  - name: rotation
    cites: [queue.rotation]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        completed: [{id: b}, {id: c}, {id: d}, {id: e}, {id: f}, {id: g}, {id: h}, {id: i}, {id: j}, {id: k}]
        ---
      workhorse-tasks/b/log.md: |
        b
      workhorse-tasks/c/log.md: |
        c
    run: [queue, event, archive, --state, q.md]
    expect:
      files:
        workhorse-tasks/b/log.md: null
        workhorse-tasks/c/log.md: |
          c

  - name: rotation-stays-in-its-folder
    cites: [queue.rotation]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        completed: [{id: ../keep}, {id: c}, {id: d}, {id: e}, {id: f}, {id: g}, {id: h}, {id: i}, {id: j}, {id: k}]
        ---
      keep/file: |
        x
    run: [queue, event, archive, --state, q.md]
    expect:
      files:
        keep/file: |
          x

  - name: comments-and-log-survive
    cites: [queue.preserve]
    level: runtime
    files:
      q.md: |
        ---
        # top
        owner: ann
        status: idle # state
        active_task: null # none
        queue:
          # first
          - id: b # one
            description: B
          - id: c
            size: 3
        ---
        Old log
    run: [queue, event, dequeue, --state, q.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      contains:
        q.md:
          - |
            # top
            owner: ann
            status: running # state
          - "# none"
          - "# first"
          - "# one"
          - "size: 3"
          - |-
            ---
            Old log
            - 2026-01-29T10:00:00Z 

  - name: empty-without-a-status
    cites: [queue.lenient]
    level: core
    files:
      q.md: |
        ---
        queue: []
        ---
    expect:
      verdict: done

  - name: live-lock-in-an-american-zone
    cites: [queue.lock-verdict]
    level: core
    files:
      q.md: |
        ---
        queue: [{id: a}]
        locked_by: Thu 29 Jan 2026 04:55:00 AM EST
        ---
    run: ["next", "q.md", "--now", "2026-01-29T10:00:00Z"]
    expect:
      verdict: waiting

  - name: lock-on-a-day-that-does-not-exist
    cites: [queue.lock-verdict]
    level: core
    files:
      q.md: |
        ---
        queue: [{id: a}]
        locked_by: 2026-02-30T10:00:00Z
        ---
    run: ["next", "q.md", "--now", "2026-01-29T10:00:00Z"]
    expect:
      verdict: ready
      task: a
      diagnostics: ["warning invalid-value 3", "warning expired-lock 3"]

  - name: lock-in-an-unknown-zone
    cites: [queue.lock-verdict]
    level: core
    files:
      q.md: |
        ---
        queue: [{id: a}]
        locked_by: Thu Jan 29 22:55:00 XYZT 2026
        ---
    run: ["next", "q.md", "--now", "2026-01-29T10:00:00Z"]
    expect:
      verdict: ready
      task: a
      diagnostics: ["warning invalid-value 3", "warning expired-lock 3"]

  - name: a-near-miss-beside-a-null-queue
    cites: [queue.corrupt]
    level: core
    files:
      q.md: |
        ---
        status: idle
        queue: null
        qeue: [{id: a}]
        ---
    expect:
      verdict: invalid
      diagnostics: ["error near-miss-key 4"]

  - name: lock-with-a-duration
    cites: [queue.lock-verdict]
    level: core
    files:
      workhorse-state.md: |
        ---
        queue: [{id: a}]
        locked_by: 2026-01-29T09:30:00Z
        lock_expiry: 1h 30m
        ---
    run: [next, workhorse-state.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: waiting

  - name: entry-without-an-id-goes-by-its-hash
    cites: [queue.lenient]
    level: core
    files:
      workhorse-state.md: |
        ---
        queue: [{description: Fix it}]
        ---
    expect:
      verdict: ready
      task: task-9f6f8565
      action: dequeue

  - name: none-of-the-keys
    cites: [queue.corrupt]
    level: core
    files:
      workhorse-state.md: |
        ---
        iteration: 3
        ---
    expect:
      verdict: invalid
      diagnostics: [error missing-key 1]

  - name: unknown-phase-in-an-idle-queue
    cites: [queue.corrupt]
    level: core
    files:
      workhorse-state.md: |
        ---
        status: idle
        active_task: {id: a, phase: TESTING}
        ---
    expect:
      verdict: invalid
      diagnostics: [error unknown-status 3]

  - name: idle-as-the-phase-of-no-task
    cites: [queue.corrupt]
    level: core
    files:
      workhorse-state.md: |
        ---
        status: idle
        active_task: {id: null, phase: idle}
        ---
    expect:
      verdict: done
      diagnostics: [warning unknown-status 3]

  - name: lock-until-its-own-expiry
    cites: [queue.lock-verdict]
    level: core
    files:
      workhorse-state.md: |
        ---
        queue: [{id: a}]
        locked_by: 2026-01-29T09:00:00Z
        lock_expiry: 2026-01-29T11:00:00Z
        ---
    run: [next, workhorse-state.md, --now, "2026-01-29T10:00:00Z"]
    expect:
      verdict: waiting

  - name: queued-task-puts-off-a-doubt
    cites: [queue.machine, model.doubt]
    level: core
    profiles: [doubts, queue]
    files:
      workhorse-state.md: |
        ---
        queue: [{id: a}]
        ---
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Phase 2 [PENDING]
    run: [next, plan.md, workhorse-state.md]
    expect:
      verdict: ready
      task: a
      action: dequeue
      diagnostics: [warning open-status 12]

  - name: misspelt-status-of-a-running-queue
    cites: [queue.corrupt]
    level: core
    files:
      workhorse-state.md: |
        ---
        status: runnig
        active_task: {id: a, phase: EXECUTING}
        ---
    expect:
      verdict: ready
      task: a
      diagnostics: [warning unknown-status 2]
