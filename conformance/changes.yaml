format: workplan
cases:
  - name: start-todo
    cites: [change.moves]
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
        ```task
        id: B
        status: todo
        ```
    run: [start, A, plan.md]
    expect:
      output: {state: in_progress}

  - name: start-in-progress
    cites: [change.moves]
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
        status: in_progress
        ```
        ```task
        id: B
        status: todo
        ```
    run: [start, A, plan.md]
    expect:
      output: {state: in_progress}

  - name: start-blocked
    cites: [change.moves, cli.refusal]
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
        status: blocked
        ```
        ```task
        id: B
        status: todo
        ```
    run: [start, A, plan.md]
    expect:
      refusal: illegal-move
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

  - name: start-done
    cites: [change.moves, cli.refusal]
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
        status: done
        ```
        ```task
        id: B
        status: todo
        ```
    run: [start, A, plan.md]
    expect:
      refusal: illegal-move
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

  - name: start-cancelled
    cites: [change.moves, cli.refusal]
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
        status: cancel
        ```
        ```task
        id: B
        status: todo
        ```
    run: [start, A, plan.md]
    expect:
      refusal: illegal-move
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
          ```
          ```task
          id: B
          status: todo
          ```

  - name: finish-todo
    cites: [change.moves]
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
        ```task
        id: B
        status: todo
        ```
    run: [finish, A, plan.md]
    expect:
      output: {state: done}

  - name: finish-in-progress
    cites: [change.moves]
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
        status: in_progress
        ```
        ```task
        id: B
        status: todo
        ```
    run: [finish, A, plan.md]
    expect:
      output: {state: done}

  - name: finish-blocked
    cites: [change.moves, cli.refusal]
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
        status: blocked
        ```
        ```task
        id: B
        status: todo
        ```
    run: [finish, A, plan.md]
    expect:
      refusal: illegal-move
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

  - name: finish-done
    cites: [change.moves]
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
        status: done
        ```
        ```task
        id: B
        status: todo
        ```
    run: [finish, A, plan.md]
    expect:
      output: {state: done}

  - name: finish-cancelled
    cites: [change.moves, cli.refusal]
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
        status: cancel
        ```
        ```task
        id: B
        status: todo
        ```
    run: [finish, A, plan.md]
    expect:
      refusal: illegal-move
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
          ```
          ```task
          id: B
          status: todo
          ```

  - name: block-todo
    cites: [change.moves]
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
        ```task
        id: B
        status: todo
        ```
    run: [block, A, plan.md, --reason, why]
    expect:
      output: {state: blocked}

  - name: block-in-progress
    cites: [change.moves]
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
        status: in_progress
        ```
        ```task
        id: B
        status: todo
        ```
    run: [block, A, plan.md, --reason, why]
    expect:
      output: {state: blocked}

  - name: block-blocked
    cites: [change.moves]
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
        status: blocked
        ```
        ```task
        id: B
        status: todo
        ```
    run: [block, A, plan.md, --reason, why]
    expect:
      output: {state: blocked}

  - name: block-done
    cites: [change.moves, cli.refusal]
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
        status: done
        ```
        ```task
        id: B
        status: todo
        ```
    run: [block, A, plan.md, --reason, why]
    expect:
      refusal: illegal-move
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

  - name: block-cancelled
    cites: [change.moves, cli.refusal]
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
        status: cancel
        ```
        ```task
        id: B
        status: todo
        ```
    run: [block, A, plan.md, --reason, why]
    expect:
      refusal: illegal-move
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
          ```
          ```task
          id: B
          status: todo
          ```

  - name: cancel-todo
    cites: [change.moves]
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
        ```task
        id: B
        status: todo
        ```
    run: [cancel, A, plan.md, --reason, why]
    expect:
      output: {state: cancelled}

  - name: cancel-in-progress
    cites: [change.moves]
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
        status: in_progress
        ```
        ```task
        id: B
        status: todo
        ```
    run: [cancel, A, plan.md, --reason, why]
    expect:
      output: {state: cancelled}

  - name: cancel-blocked
    cites: [change.moves]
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
        status: blocked
        ```
        ```task
        id: B
        status: todo
        ```
    run: [cancel, A, plan.md, --reason, why]
    expect:
      output: {state: cancelled}

  - name: cancel-done
    cites: [change.moves, cli.refusal]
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
        status: done
        ```
        ```task
        id: B
        status: todo
        ```
    run: [cancel, A, plan.md, --reason, why]
    expect:
      refusal: illegal-move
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

  - name: cancel-cancelled
    cites: [change.moves]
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
        status: cancel
        ```
        ```task
        id: B
        status: todo
        ```
    run: [cancel, A, plan.md, --reason, why]
    expect:
      output: {state: cancelled}

  - name: reopen-todo
    cites: [change.moves]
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
        ```task
        id: B
        status: todo
        ```
    run: [reopen, A, plan.md]
    expect:
      output: {state: todo}

  - name: reopen-in-progress
    cites: [change.moves]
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
        status: in_progress
        ```
        ```task
        id: B
        status: todo
        ```
    run: [reopen, A, plan.md]
    expect:
      output: {state: todo}

  - name: reopen-blocked
    cites: [change.moves]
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
        status: blocked
        ```
        ```task
        id: B
        status: todo
        ```
    run: [reopen, A, plan.md]
    expect:
      output: {state: todo}

  - name: reopen-done
    cites: [change.moves]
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
        status: done
        ```
        ```task
        id: B
        status: todo
        ```
    run: [reopen, A, plan.md]
    expect:
      output: {state: todo}

  - name: reopen-cancelled
    cites: [change.moves]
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
        status: cancel
        ```
        ```task
        id: B
        status: todo
        ```
    run: [reopen, A, plan.md]
    expect:
      output: {state: todo}

  - name: release-todo
    cites: [change.moves]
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
        ```task
        id: B
        status: todo
        ```
    run: [release, A, plan.md]
    expect:
      output: {state: todo}

  - name: release-in-progress
    cites: [change.moves]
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
        status: in_progress
        ```
        ```task
        id: B
        status: todo
        ```
    run: [release, A, plan.md]
    expect:
      output: {state: todo}

  - name: release-blocked
    cites: [change.moves]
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
        status: blocked
        ```
        ```task
        id: B
        status: todo
        ```
    run: [release, A, plan.md]
    expect:
      output: {state: blocked}

  - name: release-done
    cites: [change.moves]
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
        status: done
        ```
        ```task
        id: B
        status: todo
        ```
    run: [release, A, plan.md]
    expect:
      output: {state: done}

  - name: release-cancelled
    cites: [change.moves]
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
        status: cancel
        ```
        ```task
        id: B
        status: todo
        ```
    run: [release, A, plan.md]
    expect:
      output: {state: cancelled}

  - name: finish-over-a-dependency
    cites: [change.obstacles]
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
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [finish, A]
    expect:
      refusal: illegal-move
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
          ```

  - name: start-over-a-dependency
    cites: [change.obstacles]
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
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [start, A]
    expect:
      refusal: illegal-move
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
          ```

  - name: start-on-hold
    cites: [change.obstacles]
    level: runtime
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
    run: [start, A]
    expect:
      refusal: illegal-move

  - name: finish-over-a-child
    cites: [change.obstacles]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [ ] T1 a
          - [ ] T2 b
    run: [finish, T1]
    expect:
      refusal: illegal-move

  - name: block-without-a-reason
    cites: [change.reason, cli.refusal]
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
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [block, A]
    expect:
      exit: 2
      refusal: usage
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
          ```

  - name: invalid-plan
    cites: [change.invalid]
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
        ```task
        id: B
        status: dnoe
        ```
    run: [finish, A]
    expect:
      exit: 2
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
          status: dnoe
          ```

  - name: ambiguous-id
    cites: [change.names]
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
        ```
      workplans/b.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    run: [start, A]
    expect:
      exit: 2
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
          ```
        workplans/b.md: |
          ---
          id: WP
          title: Plan
          status: active
          ---
          ```task
          id: A
          status: todo
          ```

  - name: path-and-id
    cites: [change.names]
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
        ```
      workplans/b.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    run: [start, workplans/b.md#A]
    expect:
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
          ```
        workplans/b.md: |
          ---
          id: WP
          title: Plan
          status: active
          ---
          ```task
          id: A
          status: in_progress
          ```

  - name: last-task-closes-the-plan
    cites: [change.plan-status]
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
          ```

  - name: finish-takes-the-plans-id
    cites: [change.plan-status]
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
        status: done
        ```
    run: [finish, WP]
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
          ```

  - name: plan-with-open-tasks-stays-open
    cites: [change.plan-status]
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
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [finish, WP]
    expect:
      refusal: illegal-move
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
          ```

  - name: reopen-makes-the-plan-active
    cites: [change.plan-status]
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
    run: [reopen, A]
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

  - name: claim
    cites: [change.claim]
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
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [next, --claim]
    expect:
      verdict: ready
      task: B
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
          status: in_progress
          ```

  - name: claim-when-done
    cites: [change.claim]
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
    run: [next, --claim]
    expect:
      verdict: done
      task: null

  - name: bytes-survive
    cites: [change.bytes, version.unknown-keys]
    level: runtime
    files:
      plan.md: "\uFEFF---\r\nid: WP\r\ntitle: Plan\r\nstatus: active\r\n---\r\n> ```task\r\n> # note\r\n> status:   'todo'  # keep\r\n> id: 007\r\n> size: 1.50\r\n> ```\r\n\r\n```task\r\nid: B\r\nstatus: todo\r\n```\r\n"
    run: [finish, "007"]
    expect:
      files:
        plan.md: "\uFEFF---\r\nid: WP\r\ntitle: Plan\r\nstatus: active\r\n---\r\n> ```task\r\n> # note\r\n> status:   'done'  # keep\r\n> id: 007\r\n> size: 1.50\r\n> ```\r\n\r\n```task\r\nid: B\r\nstatus: todo\r\n```\r\n"

  - name: utf-16-survives
    cites: [change.bytes]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md:
        base64: //4tACAAWwAgAF0AIABUADEAIABHAHIA9gDfAGUADQAKAA==
    run: [finish, T1]
    expect:
      files:
        TODO.md:
          base64: //4tACAAWwB4AF0AIABUADEAIABHAHIA9gDfAGUADQAKAA==

  - name: json-survives
    cites: [change.bytes, change.keys]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |-
        {"version":1, // v
        	"tasks":[{"id":1.10,"title":"\u00e4","status":"pending","passes":false,},]}
    run: [finish, "1.10", task-loop.json]
    expect:
      files:
        task-loop.json: |-
          {"version":1, // v
          	"tasks":[{"id":1.10,"title":"\u00e4","status":"passed","passes":true,},]}

  - name: word-in-use
    cites: [change.dialect]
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
        ```task
        id: B
        status: progress
        ```
    run: [start, A]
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
          status: progress
          ```
          ```task
          id: B
          status: progress
          ```

  - name: failing-becomes-passing
    cites: [change.dialect]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "status": "failing" }
        ] }
    run: [finish, a]
    expect:
      files:
        prd.json: |
          { "userStories": [
            { "id": "a", "status": "passing" }
          ] }

  - name: case-and-separator
    cites: [change.dialect]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "status": "NOT-STARTED" }
        ] }
    run: [start, a]
    expect:
      files:
        prd.json: |
          { "userStories": [
            { "id": "a", "status": "IN-PROGRESS" }
          ] }

  - name: review-is-not-reused
    cites: [change.dialect, change.keys]
    level: runtime
    profiles: [taskmaster]
    format: taskmaster
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending" },
          { "id": 2, "title": "Task 2", "status": "review" }
        ] } }
    run: [block, "1", tasks.json, --reason, why]
    expect:
      files:
        tasks.json: |
          { "master": { "tasks": [
            { "id": 1, "title": "Task 1", "status": "blocked" },
            { "id": 2, "title": "Task 2", "status": "review" }
          ] } }

  - name: mark-in-use
    cites: [change.dialect]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [X] T1 a
        - [ ] T2 b
    run: [finish, T2]
    expect:
      files:
        TODO.md: |
          - [X] T1 a
          - [X] T2 b

  - name: blocking-reason
    cites: [change.keys, change.text]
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
    run: [block, A, --reason, "no key\nstatus: done"]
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
          status: blocked
          blocking_reason: "no key\nstatus: done"
          ```

  - name: reopen-clears-the-reason
    cites: [change.keys]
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
        status: blocked
        blocking_reason: why
        needs_human: true
        ```
    run: [reopen, A]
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
          needs_human: false
          ```

  - name: task-loop-reason-and-log
    cites: [change.keys, task-loop.log]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending" }
        ] }
    run: [block, a, task-loop.json, --reason, why, --now, "2026-01-29T10:00:00Z"]
    expect:
      files:
        task-loop.json: |
          { "version": 1, "tasks": [
            { "id": "a", "title": "Task a", "status": "blocked", "reason": "why" }
          ] }
      contains:
        task-loop-progress.md:
          - |
            - 2026-01-29T10:00:00Z block a: why

  - name: log-line
    cites: [change.log, runtime.names]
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
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [start, B, --worker, ann, --now, "2026-01-29T10:00:00Z"]
    expect:
      files:
        .loopfile/logs/plan-md-3e08a32d.md: |
          - 2026-01-29T10:00:00Z ann: start B

  - name: add-continues-the-numbering
    cites: [change.add]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: T-09
        status: done
        ```
    before:
      - [add, Build it]
    run: [next]
    expect:
      verdict: ready
      task: T-10
      output: {task: {title: Build it}}

  - name: add-twice
    cites: [change.add]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "US-001", "title": "Story US-001", "passes": true }
        ] }
    before:
      - [add, Same]
      - [add, Same]
    run: [next]
    expect:
      verdict: ready
      task: US-002
      output: {counts: {total: 2}}

  - name: add-beside-an-optional-twin
    cites: [change.add]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [x] T1 a
        ## Optional
        - [ ] T2 Same
    before:
      - [add, Same]
    run: [next]
    expect:
      verdict: ready
      task: T3

  - name: add-to-stories-by-key
    cites: [change.add]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "features": { "login": { "title": "Story undefined", "passes": true } } }
    before:
      - [add, New, --id, b]
    run: [next]
    expect:
      verdict: ready
      task: b

  - name: own-reason-key-survives
    cites: [change.bytes]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "in_progress", "reason": "asked for" }
        ] }
    run: [release, a]
    expect:
      files:
        task-loop.json: |
          { "version": 1, "tasks": [
            { "id": "a", "title": "Task a", "status": "pending", "reason": "asked for" }
          ] }

  - name: reason-is-not-mistaken-for-a-secret
    cites: [change.text]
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
    run: [block, A, --reason, "token: waiting_for_ops, tokenizer=broken, Bearer authentication"]
    expect:
      contains:
        plan.md:
          - "token: waiting_for_ops, tokenizer=broken, Bearer authentication"

  - name: title-cannot-add-a-task
    cites: [change.text]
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
        status: done
        ```
    before:
      - [add, "x\n```task\nid: Z\nstatus: todo\n```\n", --id, B, --description, "```task\nid: Y\nstatus: todo\n```\n<!--"]
    run: [next]
    expect:
      verdict: ready
      task: B
      output: {counts: {total: 2}}

  - name: title-cannot-add-a-box
    cites: [change.text]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [x] T1 a
    before:
      - [add, "x\n- [ ] y", --description, "- [ ] z"]
    run: [next]
    expect:
      verdict: ready
      task: T2
      output: {counts: {total: 2}}

  - name: init-is-valid
    cites: [change.init]
    level: runtime
    before:
      - [init]
    run: [validate, --strict]
    expect:
      diagnostics: []
      output: {valid: true}

  - name: init-keeps-a-file
    cites: [change.init]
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
        depends_on: B
        ```
        ```task
        id: B
        status: todo
        ```
    run: [init, plan.md]
    expect:
      refusal: exists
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
          ```

  - name: fix-status
    cites: [cli.fix]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: Active
        ---
        ```task
        id: A
        status: 'Completed' # ok
        ```
        ```task
        id: B
        status: In Progress
        ```
    run: [validate, --fix]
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
          status: 'done' # ok
          ```
          ```task
          id: B
          status: in_progress
          ```

  - name: fix-passes
    cites: [cli.fix]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": "false" },
          { "id": "b", "title": "Story b", "passes": "mostly" }
        ] }
    run: [validate, --fix]
    expect:
      files:
        prd.json: |
          { "userStories": [
            { "id": "a", "title": "Story a", "passes": false },
            { "id": "b", "title": "Story b", "passes": "mostly" }
          ] }

  - name: fix-empty-box
    cites: [cli.fix]
    level: runtime
    profiles: [checklist]
    format: checklist
    files:
      TODO.md: |
        - [] a
        - [o] b
    run: [validate, --fix]
    expect:
      files:
        TODO.md: |
          - [ ] a
          - [o] b

  - name: fix-does-not-guess
    cites: [cli.fix]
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
        ```task
        id: B
        status: dnoe
        ```
    run: [validate, --fix]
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
          ```
          ```task
          id: B
          status: dnoe
          ```

  - name: init-tasks.jsonc
    cites: [change.init]
    level: runtime
    profiles: [taskmaster]
    format: taskmaster
    before:
      - ["init", "tasks.jsonc"]
    run: ["next", "tasks.jsonc"]
    expect:
      verdict: ready
      output: {"plans": [{"format": "taskmaster"}]}

  - name: init-prd.jsonc
    cites: [change.init]
    level: runtime
    profiles: [stories]
    format: stories
    before:
      - ["init", "prd.jsonc"]
    run: ["next", "prd.jsonc"]
    expect:
      verdict: ready
      output: {"plans": [{"format": "stories"}]}

  - name: init-work.jsonc
    cites: [change.init]
    level: runtime
    format: task-loop
    before:
      - ["init", "work.jsonc"]
    run: ["next", "work.jsonc"]
    expect:
      verdict: ready
      output: {"plans": [{"format": "task-loop"}]}

  - name: init-work.markdown
    cites: [change.init]
    level: runtime
    format: workplan
    before:
      - ["init", "work.markdown"]
    run: ["next", "work.markdown"]
    expect:
      verdict: ready
      output: {"plans": [{"format": "workplan"}]}

  - name: init-refuses-as-a-journal
    cites: [change.init]
    level: runtime
    format: workplan
    run: ["init", "work.jsonl"]
    expect:
      exit: 2
      refusal: usage
      files: {"work.jsonl": null}

  - name: init-refuses-as-a-queue
    cites: [change.init]
    level: runtime
    format: workplan
    run: ["init", "workhorse-state.md"]
    expect:
      exit: 2
      refusal: usage
      files: {"workhorse-state.md": null}

  - name: init-refuses-markdown-as-json
    cites: [change.init]
    level: runtime
    format: workplan
    run: ["init", "work.json", "--format", "workplan"]
    expect:
      exit: 2
      refusal: usage
      files: {"work.json": null}

  - name: reason-keeps-ordinary-words
    cites: [change.log]
    level: runtime
    format: workplan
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
    run: ["block", "A", "--reason", "Set max_tokens=4096; see sk-learn-migration-notes.md"]
    expect:
      contains: {"plan.md": ["max_tokens=4096; see sk-learn-migration-notes.md"]}

  - name: add-opens-a-closed-plan
    cites: [change.plan-status]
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
    run: [add, More, plan.md]
    expect:
      contains: { plan.md: ["status: active\n"] }

  - name: a-lesson-is-logged-once
    cites: [change.lesson]
    level: runtime
    format: task-loop
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending" }] }
      task-loop-progress.md: "- 2026-01-29T09:00:00Z Lesson from A: Migrate first\n"
    run: [finish, A, task-loop.json, --note, Migrate first, --now, "2026-01-29T10:00:00Z"]
    expect:
      files:
        task-loop-progress.md: |
          - 2026-01-29T09:00:00Z Lesson from A: Migrate first
          - 2026-01-29T10:00:00Z finish A

  - name: a-started-bmad-story-is-in-progress
    cites: [bmad.change]
    level: runtime
    profiles: [bmad]
    format: bmad
    files: { sprint-status.yaml: "development_status:\n  1-1-read: backlog\n" }
    run: [start, 1-1-read, sprint-status.yaml]
    expect:
      files: { sprint-status.yaml: "development_status:\n  1-1-read: in-progress\n" }
