format: queue
profiles: [queue]
cases:
  - name: empty-dequeue
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, dequeue, --state, q.md]
    expect:
      refusal: illegal-move

  - name: empty-planned
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
      m.md: |
        Steps
    run: [queue, event, planned, --state, q.md, --manifest, m.md]
    expect:
      refusal: illegal-move

  - name: empty-revise
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, revise, --state, q.md]
    expect:
      refusal: illegal-move

  - name: empty-approve
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, approve, --state, q.md]
    expect:
      refusal: illegal-move

  - name: empty-reject
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, reject, --state, q.md, --feedback, more]
    expect:
      refusal: illegal-move

  - name: empty-skip
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, skip, --state, q.md]
    expect:
      refusal: illegal-move

  - name: empty-succeed
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, succeed, --state, q.md]
    expect:
      refusal: illegal-move

  - name: empty-fail
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, fail, --state, q.md]
    expect:
      refusal: illegal-move

  - name: empty-skip-deliverable
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, skip-deliverable, --state, q.md]
    expect:
      refusal: illegal-move

  - name: empty-manual
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, manual, --state, q.md]
    expect:
      refusal: illegal-move

  - name: empty-abort
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, abort, --state, q.md]
    expect:
      refusal: illegal-move

  - name: empty-archive
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        ---
    run: [queue, event, archive, --state, q.md]
    expect:
      refusal: illegal-move

  - name: queued-dequeue
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, dequeue, --state, q.md]
    expect:
      output: {active: {phase: PLANNING, id: b}}

  - name: queued-planned
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
      m.md: |
        Steps
    run: [queue, event, planned, --state, q.md, --manifest, m.md]
    expect:
      refusal: illegal-move

  - name: queued-revise
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, revise, --state, q.md]
    expect:
      refusal: illegal-move

  - name: queued-approve
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, approve, --state, q.md]
    expect:
      refusal: illegal-move

  - name: queued-reject
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, reject, --state, q.md, --feedback, more]
    expect:
      refusal: illegal-move

  - name: queued-skip
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, skip, --state, q.md]
    expect:
      refusal: illegal-move

  - name: queued-succeed
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, succeed, --state, q.md]
    expect:
      refusal: illegal-move

  - name: queued-fail
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, fail, --state, q.md]
    expect:
      refusal: illegal-move

  - name: queued-skip-deliverable
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, skip-deliverable, --state, q.md]
    expect:
      refusal: illegal-move

  - name: queued-manual
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, manual, --state, q.md]
    expect:
      refusal: illegal-move

  - name: queued-abort
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, abort, --state, q.md]
    expect:
      refusal: illegal-move

  - name: queued-archive
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: idle
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, archive, --state, q.md]
    expect:
      refusal: illegal-move

  - name: planning-dequeue
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, dequeue, --state, q.md]
    expect:
      refusal: illegal-move

  - name: planning-planned
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
      m.md: |
        Steps
    run: [queue, event, planned, --state, q.md, --manifest, m.md]
    expect:
      output: {active: {phase: APPROVAL}}

  - name: planning-revise
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, revise, --state, q.md]
    expect:
      output: {active: {phase: PLANNING, revisions: 1}}

  - name: planning-approve
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, approve, --state, q.md]
    expect:
      refusal: illegal-move

  - name: planning-reject
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, reject, --state, q.md, --feedback, more]
    expect:
      refusal: illegal-move

  - name: planning-skip
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, skip, --state, q.md]
    expect:
      refusal: illegal-move

  - name: planning-succeed
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, succeed, --state, q.md]
    expect:
      refusal: illegal-move

  - name: planning-fail
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, fail, --state, q.md]
    expect:
      refusal: illegal-move

  - name: planning-skip-deliverable
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, skip-deliverable, --state, q.md]
    expect:
      refusal: illegal-move

  - name: planning-manual
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, manual, --state, q.md]
    expect:
      refusal: illegal-move

  - name: planning-abort
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, abort, --state, q.md]
    expect:
      refusal: illegal-move

  - name: planning-archive
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: PLANNING, retries: 0}
        ---
    run: [queue, event, archive, --state, q.md]
    expect:
      refusal: illegal-move

  - name: approval-dequeue
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, dequeue, --state, q.md]
    expect:
      refusal: illegal-move

  - name: approval-planned
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
      m.md: |
        Steps
    run: [queue, event, planned, --state, q.md, --manifest, m.md]
    expect:
      refusal: illegal-move

  - name: approval-revise
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, revise, --state, q.md]
    expect:
      output: {active: {phase: PLANNING, revisions: 1}}

  - name: approval-approve
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, approve, --state, q.md]
    expect:
      output: {active: {phase: EXECUTING, feedback: null}}

  - name: approval-reject
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, reject, --state, q.md, --feedback, more]
    expect:
      output: {active: {phase: PLANNING, feedback: more}}

  - name: approval-skip
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, skip, --state, q.md]
    expect:
      output: {active: null, completed: [{id: a, status: skipped}]}

  - name: approval-succeed
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, succeed, --state, q.md]
    expect:
      refusal: illegal-move

  - name: approval-fail
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, fail, --state, q.md]
    expect:
      refusal: illegal-move

  - name: approval-skip-deliverable
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, skip-deliverable, --state, q.md]
    expect:
      refusal: illegal-move

  - name: approval-manual
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, manual, --state, q.md]
    expect:
      refusal: illegal-move

  - name: approval-abort
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, abort, --state, q.md]
    expect:
      refusal: illegal-move

  - name: approval-archive
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: APPROVAL, retries: 0, feedback: old}
        ---
    run: [queue, event, archive, --state, q.md]
    expect:
      refusal: illegal-move

  - name: executing-dequeue
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, dequeue, --state, q.md]
    expect:
      refusal: illegal-move

  - name: executing-planned
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
      m.md: |
        Steps
    run: [queue, event, planned, --state, q.md, --manifest, m.md]
    expect:
      refusal: illegal-move

  - name: executing-revise
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, revise, --state, q.md]
    expect:
      refusal: illegal-move

  - name: executing-approve
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, approve, --state, q.md]
    expect:
      refusal: illegal-move

  - name: executing-reject
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, reject, --state, q.md, --feedback, more]
    expect:
      refusal: illegal-move

  - name: executing-skip
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, skip, --state, q.md]
    expect:
      refusal: illegal-move

  - name: executing-succeed
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, succeed, --state, q.md]
    expect:
      output: {active: {phase: COMPLETE}}

  - name: executing-fail
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, fail, --state, q.md]
    expect:
      output: {active: {phase: RETRYING, retries: 1}}

  - name: executing-skip-deliverable
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, skip-deliverable, --state, q.md]
    expect:
      refusal: illegal-move

  - name: executing-manual
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, manual, --state, q.md]
    expect:
      refusal: illegal-move

  - name: executing-abort
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, abort, --state, q.md]
    expect:
      refusal: illegal-move

  - name: executing-archive
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: EXECUTING, retries: 0}
        ---
    run: [queue, event, archive, --state, q.md]
    expect:
      refusal: illegal-move

  - name: retrying-dequeue
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, dequeue, --state, q.md]
    expect:
      refusal: illegal-move

  - name: retrying-planned
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
      m.md: |
        Steps
    run: [queue, event, planned, --state, q.md, --manifest, m.md]
    expect:
      refusal: illegal-move

  - name: retrying-revise
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, revise, --state, q.md]
    expect:
      refusal: illegal-move

  - name: retrying-approve
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, approve, --state, q.md]
    expect:
      refusal: illegal-move

  - name: retrying-reject
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, reject, --state, q.md, --feedback, more]
    expect:
      refusal: illegal-move

  - name: retrying-skip
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, skip, --state, q.md]
    expect:
      refusal: illegal-move

  - name: retrying-succeed
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, succeed, --state, q.md]
    expect:
      output: {active: {phase: COMPLETE}}

  - name: retrying-fail
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, fail, --state, q.md]
    expect:
      output: {active: {phase: RETRYING, retries: 3}, verdict: blocked}

  - name: retrying-skip-deliverable
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, skip-deliverable, --state, q.md]
    expect:
      refusal: illegal-move

  - name: retrying-manual
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, manual, --state, q.md]
    expect:
      refusal: illegal-move

  - name: retrying-abort
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, abort, --state, q.md]
    expect:
      refusal: illegal-move

  - name: retrying-archive
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 2}
        ---
    run: [queue, event, archive, --state, q.md]
    expect:
      refusal: illegal-move

  - name: escalated-dequeue
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, dequeue, --state, q.md]
    expect:
      refusal: illegal-move

  - name: escalated-planned
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
      m.md: |
        Steps
    run: [queue, event, planned, --state, q.md, --manifest, m.md]
    expect:
      refusal: illegal-move

  - name: escalated-revise
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, revise, --state, q.md]
    expect:
      refusal: illegal-move

  - name: escalated-approve
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, approve, --state, q.md]
    expect:
      refusal: illegal-move

  - name: escalated-reject
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, reject, --state, q.md, --feedback, more]
    expect:
      refusal: illegal-move

  - name: escalated-skip
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, skip, --state, q.md]
    expect:
      refusal: illegal-move

  - name: escalated-succeed
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, succeed, --state, q.md]
    expect:
      refusal: illegal-move

  - name: escalated-fail
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, fail, --state, q.md]
    expect:
      refusal: illegal-move

  - name: escalated-skip-deliverable
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, skip-deliverable, --state, q.md]
    expect:
      output: {active: {phase: EXECUTING, retries: 0}}

  - name: escalated-manual
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, manual, --state, q.md]
    expect:
      output: {active: {phase: COMPLETE, outcome: manual}}

  - name: escalated-abort
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, abort, --state, q.md]
    expect:
      output: {active: null, completed: [{id: a, status: aborted}]}

  - name: escalated-archive
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: RETRYING, retries: 3}
        ---
    run: [queue, event, archive, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-dequeue
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, dequeue, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-planned
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
      m.md: |
        Steps
    run: [queue, event, planned, --state, q.md, --manifest, m.md]
    expect:
      refusal: illegal-move

  - name: complete-revise
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, revise, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-approve
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, approve, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-reject
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, reject, --state, q.md, --feedback, more]
    expect:
      refusal: illegal-move

  - name: complete-skip
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, skip, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-succeed
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, succeed, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-fail
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, fail, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-skip-deliverable
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, skip-deliverable, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-manual
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, manual, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-abort
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, abort, --state, q.md]
    expect:
      refusal: illegal-move

  - name: complete-archive
    cites: [queue.machine]
    level: runtime
    files:
      q.md: |
        ---
        status: running
        active_task: {id: a, description: A, phase: COMPLETE, retries: 0}
        queue: [{id: b, description: B}]
        ---
    run: [queue, event, archive, --state, q.md]
    expect:
      output: {active: {phase: PLANNING, id: b}, queue: [], completed: [{id: a, status: completed}]}
