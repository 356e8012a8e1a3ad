format: task-loop
cases:
  - name: pending
    cites: [task-loop.words]
    level: diagnostics
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending" }
        ] }
    expect:
      verdict: ready
      task: a
      output: {task: {title: Task a, line: 2}}

  - name: passed-and-skipped
    cites: [task-loop.words]
    level: diagnostics
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "passed", "passes": true },
          { "id": "b", "title": "Task b", "status": "skipped", "passes": false }
        ] }
    expect:
      verdict: done
      task: null

  - name: blocked
    cites: [task-loop.words]
    level: diagnostics
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "blocked" }
        ] }
    expect:
      verdict: blocked
      task: null

  - name: resume-first
    cites: [task-loop.words, model.order]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending", "priority": 9 },
          { "id": "b", "title": "Task b", "status": "in_progress", "priority": 1 }
        ] }
    expect:
      verdict: ready
      task: b

  - name: larger-number-first
    cites: [task-loop.priority]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending", "priority": 2 },
          { "id": "b", "title": "Task b", "status": "pending", "priority": 10 }
        ] }
    expect:
      verdict: ready
      task: b

  - name: no-priority-after-a-negative-one
    cites: [task-loop.priority, read.priority]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending" },
          { "id": "b", "title": "Task b", "status": "pending", "priority": -5 }
        ] }
    expect:
      verdict: ready
      task: b

  - name: priority-words-keep-their-order
    cites: [read.priority]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending", "priority": "low" },
          { "id": "b", "title": "Task b", "status": "pending", "priority": "high" }
        ] }
    expect:
      verdict: ready
      task: b

  - name: dependency-over-priority
    cites: [model.ready, read.ids]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "priority": 9, "depends_on": ["2"] },
          { "id": 2, "title": "Task 2", "status": "pending" }
        ] }
    expect:
      verdict: ready
      task: "2"

  - name: number-spelling-stays
    cites: [read.ids]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": 1.10, "title": "x", "status": "pending" },
          { "id": 1.1, "title": "Task 1.1", "status": "passed" }
        ] }
    expect:
      verdict: ready
      task: "1.10"

  - name: foreign-status-word
    cites: [read.status-spelling]
    level: diagnostics
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "done" }
        ] }
    expect:
      verdict: done
      task: null
      diagnostics: [warning status-spelling 2]

  - name: unknown-status
    cites: [read.native]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pased" }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-status 2]

  - name: passed-but-not-passing
    cites: [read.passes]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "passed", "passes": false }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning passes-mismatch 2]

  - name: passing-but-pending
    cites: [read.passes]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending", "passes": true }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning passes-mismatch 2]

  - name: passes-as-text
    cites: [read.passes-text]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending", "passes": "false" }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning passes-text 2]

  - name: passes-as-a-number
    cites: [read.schema]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending", "passes": 0 }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error invalid-value 2]

  - name: task-without-id
    cites: [task-loop.task]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "title": "Task a", "status": "passed" }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error missing-key 2]

  - name: task-without-title
    cites: [task-loop.task]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "status": "passed" }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error missing-key 2]

  - name: task-without-status
    cites: [task-loop.task]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a" }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error missing-key 2]

  - name: item-is-text
    cites: [task-loop.task]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "passed" },
          "b"
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unreadable-item 3]

  - name: item-is-null
    cites: [task-loop.task]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "passed" },
          null
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unreadable-item 3]

  - name: duplicate-id
    cites: [read.native]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "passed" },
          { "id": "a", "title": "Task a", "status": "passed" }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error duplicate-id 3]

  - name: unknown-dependency
    cites: [read.native]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending", "depends_on": ["z"] }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-dependency 2]

  - name: cycle
    cites: [model.cycle]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending", "depends_on": "b" },
          { "id": "b", "title": "Task b", "status": "pending", "depends_on": "a" }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error dependency-cycle 2]

  - name: newer-version
    cites: [version.newer]
    level: core
    files:
      task-loop.json: |
        { "version": 2, "tasks": [{ "id": "a", "title": "Task a", "status": "passed" }] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unsupported-version 1]

  - name: no-version
    cites: [task-loop.file]
    level: core
    files:
      task-loop.json: |
        { "tasks": [{ "id": "a", "title": "Task a", "status": "passed" }] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error missing-key 1]

  - name: version-as-text
    cites: [task-loop.file]
    level: core
    files:
      task-loop.json: |
        { "version": "1", "tasks": [{ "id": "a", "title": "Task a", "status": "passed" }] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error invalid-value 1]

  - name: no-list
    cites: [task-loop.file]
    level: core
    files:
      task-loop.json: |
        { "version": 1 }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error missing-key 1]

  - name: tasks-is-an-object
    cites: [task-loop.file]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": {} }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error invalid-value 1]

  - name: empty-list
    cites: [model.no-tasks]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error no-tasks 1]

  - name: schema-and-unknown-keys
    cites: [version.unknown-keys]
    level: core
    files:
      task-loop.json: |
        { "$schema": "./s.json", "version": 1, "owner": "x", "tasks": [{ "id": "a", "title": "Task a", "status": "pending", "estimate": 3 }] }
    expect:
      verdict: ready
      task: a

  - name: empty-file
    cites: [read.json]
    level: core
    files:
      task-loop.json: ""
    expect:
      verdict: invalid
      task: null
      diagnostics: [error json-syntax 1]

  - name: cut-off
    cites: [read.json]
    level: core
    files:
      task-loop.json: |-
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "passed" },
          { "id": "b", "title": "Task b", "sta
    expect:
      verdict: invalid
      task: null
      diagnostics: [error json-syntax 3]

  - name: missing-comma
    cites: [read.json]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "passed" }
          { "id": "b", "title": "Task b", "status": "passed" }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error json-syntax 3]

  - name: text-after-the-end
    cites: [read.json]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "passed" }
        ] }
        {}
    expect:
      verdict: invalid
      task: null
      diagnostics: [error json-syntax 4]

  - name: comment
    cites: [read.json]
    level: core
    files:
      task-loop.json: |
        // plan
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending" }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning json-extension 1]

  - name: trailing-comma
    cites: [read.json]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending" },
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning json-extension 2]

  - name: status-twice
    cites: [read.duplicate-key]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "x", "status": "pending", "status": "passed" }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error duplicate-key 2]

  - name: key-twice-through-an-escape
    cites: [read.duplicate-key]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "x", "status": "pending", "st\u0061tus": "passed" }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error duplicate-key 2]

  - name: merge-conflict
    cites: [read.conflict]
    level: core
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          
        <<<<<<< HEAD
        =======
        >>>>>>> other
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error merge-conflict 3]

  - name: near-miss-key
    cites: [read.near-miss]
    level: diagnostics
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending", "check": ["npm test"] }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning near-miss-key 2]

  - name: too-deep
    cites: [read.limits]
    level: diagnostics
    optional: true
    files:
      task-loop.json:
        head: '{ "version": 1, "tasks": '
        repeat: "["
        times: 101
        tail: ""
    expect:
      verdict: invalid
      task: null
      diagnostics: [error limit-exceeded 1]

  - name: detected-under-any-name
    cites: [task-loop.file]
    level: core
    files:
      work.json: |
        { "version": 1, "tasks": [{ "id": "a", "title": "Task a", "status": "pending" }] }
    expect:
      verdict: ready
      task: a
      output: {plans: [{format: task-loop}]}

  - name: single-quotes
    cites: [read.json]
    level: core
    files:
      task-loop.json: |
        {'version': 1, 'tasks': [{'id': 'A', 'title': 'a', 'status': 'passed'}]}
    expect:
      verdict: invalid
      diagnostics: [error json-syntax 1]

  - name: comment-signs-in-a-string
    cites: [read.json]
    level: core
    files:
      task-loop.json: |
        {"version": 1, "tasks": [
          {"title": "t", "id": "a//b,]", "status": "pending"}
        ]}
    expect:
      verdict: ready
      task: "a//b,]"
      action: work

  - name: two-commas
    cites: [read.json]
    level: core
    files:
      task-loop.json: |
        {"version": 1, "tasks": [
          {"title": "t", "id": "A", "status": "passed",,}
        ]}
    expect:
      verdict: invalid
      diagnostics: [error json-syntax 2]

  - name: optional-means-nothing
    cites: [task-loop.task]
    level: core
    files:
      task-loop.json: |
        {"version": 1, "tasks": [
          {"title": "t", "id": "A", "status": "passed"},
          {"title": "t", "id": "B", "status": "pending", "optional": true, "needs_human": true}
        ]}
    expect:
      verdict: ready
      task: B
      action: work

  - name: done-is-not-its-own-word
    cites: [task-loop.words]
    level: diagnostics
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "a", "title": "a", "status": "done" }] }
    expect: { verdict: done, diagnostics: [warning status-spelling 1] }

  - name: warns-of-a-passes-that-disagrees
    cites: [read.warnings]
    level: diagnostics
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "a", "title": "a", "status": "passed", "passes": false }] }
    expect: { verdict: ready, task: a, diagnostics: [warning passes-mismatch 1] }

  - name: warns-of-text-in-passes
    cites: [read.warnings]
    level: diagnostics
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "a", "title": "a", "status": "pending", "passes": "false" }] }
    expect: { verdict: ready, task: a, diagnostics: [warning passes-text 1] }

  - name: warns-of-a-last-comma
    cites: [read.warnings]
    level: diagnostics
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "a", "title": "a", "status": "pending" },] }
    expect: { verdict: ready, task: a, diagnostics: [warning json-extension 1] }
