format: task-loop
cases:
  - name: the-first-prompt
    cites: [step.move]
    level: runtime
    files:
      task-loop.json: &two |
        { "version": 1, "tasks": [
          { "id": "A", "title": "First", "status": "pending", "checks": ["test -d ."] },
          { "id": "B", "title": "Second", "status": "pending", "checks": ["test -f B"] }
        ] }
    run: [step, task-loop.json]
    expect:
      exit: 0
      output: { verdict: ready, action: work, task: { id: A } }
      prompt: [First]

  - name: a-finished-task-is-followed-by-the-next
    cites: [step.move]
    level: runtime
    files: { task-loop.json: *two }
    before:
      - [step, task-loop.json]
      - [finish, A, task-loop.json, --reason, Nothing had to change]
    run: [step, task-loop.json]
    expect:
      exit: 0
      output: { task: { id: B } }

  - name: two-failed-tries-block
    cites: [step.move]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f A"] }] }
    before:
      - [step, task-loop.json]
      - [step, task-loop.json]
    run: [step, task-loop.json]
    expect:
      exit: 3
      output: { verdict: blocked, counts: { blocked: 1 } }

  - name: a-done-plan
    cites: [step.move]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "passed" }] }
    run: [step, task-loop.json]
    expect:
      exit: 1
      output: { verdict: done }

  - name: the-cap
    cites: [step.cap]
    level: runtime
    files: { task-loop.json: *two }
    before:
      - [step, task-loop.json, --max-iterations, "1"]
      - [finish, A, task-loop.json, --reason, Nothing had to change]
    run: [step, task-loop.json, --max-iterations, "1"]
    expect:
      exit: 3
      output: { verdict: blocked, counts: { done: 1, todo: 1 } }

  - name: an-open-turn-is-not-done
    cites: [step.open]
    level: runtime
    files:
      task-loop.json: &one |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["touch made"] }] }
    before:
      - [step, task-loop.json]
      - [finish, A, task-loop.json, --reason, Nothing had to change]
    expect:
      verdict: waiting
      task: null

  - name: the-judge-sends-a-task-back
    cites: [step.judge]
    level: runtime
    files: { task-loop.json: *one }
    before:
      - [step, task-loop.json, --judge, &judge "grep -q '\"id\":\"A\"' && echo Not yet; exit 1"]
      - [finish, A, task-loop.json, --reason, Nothing had to change]
    run: [step, task-loop.json, --judge, *judge]
    expect:
      exit: 0
      output: { task: { id: A } }
      prompt: [Not yet]

  - name: a-check-that-the-agent-dropped
    cites: [baseline.verdict]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f A"] }] }
    before:
      - [step, task-loop.json]
      - [edit, A, task-loop.json, --check, test -d .]
      - [finish, A, task-loop.json, --reason, Nothing had to change]
    expect:
      exit: 2
      output: { verdict: invalid, diagnostics: [{ code: weakened }] }

  - name: a-task-that-the-agent-cancelled
    cites: [baseline.verdict]
    level: runtime
    files: { task-loop.json: *two }
    before:
      - [step, task-loop.json]
      - [finish, A, task-loop.json, --reason, Nothing had to change]
      - [cancel, B, task-loop.json, --reason, Too hard]
      - [loop, stop]
    expect:
      exit: 3
      output: { verdict: blocked, diagnostics: [{ code: task-cancelled }] }

  - name: the-prompt-names-the-document
    cites: [cli.origin]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "source": "docs/PRD.md", "tasks": [{ "id": "A", "title": "A", "status": "pending" }] }
      docs/PRD.md: Errors are HTTP 422.
    run: [next, task-loop.json, --prompt]
    expect:
      exit: 0
      prompt: [docs/PRD.md]

  - name: a-part-gets-the-description-of-the-whole
    cites: [cli.origin]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "description": "Reject an empty password.", "status": "pending" }] }
    before:
      - [add, Part one, task-loop.json, --replaces, A]
    run: [next, task-loop.json, --prompt]
    expect:
      exit: 0
      prompt: [Reject an empty password.]

  # The check of setup.json stands for the agent, which edits the status by hand.
  - name: a-task-that-the-agent-marked-done
    cites: [baseline.verdict]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f A"] }] }
      marked: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "passed", "checks": ["test -f A"] }] }
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["cp marked task-loop.json"] }] }
    before: [[step, task-loop.json], [finish, S, setup.json], [loop, stop]]
    expect: { verdict: ready, task: A, action: verify }

  # The second step exits 3, which a command of `before` may not, so the check of setup.json takes it.
  - name: a-refused-commit-is-not-done
    cites: [step.open]
    level: runtime
    base:
      task-loop.json: &wants-a-file |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f A"] }] }
    files:
      task-loop.json: *wants-a-file
      turn.sh: |
        mkdir -p .git/hooks; printf '#!/bin/sh\nfalse\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit
        touch A
        .loopfile/bin/loopfile step task-loop.json --commit
        test $? = 3
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["sh turn.sh"] }] }
    before: [[step, task-loop.json, --commit], [finish, S, setup.json]]
    expect: { verdict: blocked, task: null }

  - name: a-loop-that-stops-before-its-last-check
    cites: [baseline.verdict]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "A", "title": "A", "status": "pending", "checks": ["test ! -f broken"] },
          { "id": "B", "title": "B", "status": "pending", "checks": ["touch broken"] }
        ] }
    before:
      - [step, task-loop.json]
      - [finish, A, task-loop.json, --reason, Nothing had to change]
      - [finish, B, task-loop.json, --reason, Nothing had to change]
      - [loop, stop]
    expect: { verdict: ready, task: A, action: verify }
