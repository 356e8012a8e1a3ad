format: taskmaster
profiles: [taskmaster]
cases:
  - name: master-by-default
    cites: [taskmaster.tag]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [{ "id": 1, "title": "Task 1", "status": "done" }] }, "next": { "tasks": [{ "id": 7, "title": "Task 7", "status": "pending" }] } }
    expect:
      verdict: done
      task: null

  - name: tag-by-flag
    cites: [taskmaster.tag]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [{ "id": 1, "title": "Task 1", "status": "done" }] }, "next": { "tasks": [{ "id": 7, "title": "Task 7", "status": "pending" }] } }
    run: [next, tasks.json, --tag, next]
    expect:
      verdict: ready
      task: "7"

  - name: current-tag
    cites: [taskmaster.tag, read.discovery]
    level: core
    profiles: [discovery, taskmaster]
    files:
      .taskmaster/tasks/tasks.json: |
        { "master": { "tasks": [{ "id": 1, "title": "Task 1", "status": "done" }] }, "next": { "tasks": [{ "id": 7, "title": "Task 7", "status": "pending" }] } }
      .taskmaster/state.json: |
        { "currentTag": "next" }
    run: [next]
    expect:
      verdict: ready
      task: "7"

  - name: current-tag-is-absent
    cites: [taskmaster.tag]
    level: core
    files:
      .taskmaster/tasks/tasks.json: |
        { "master": { "tasks": [{ "id": 1, "title": "Task 1", "status": "done" }] }, "next": { "tasks": [{ "id": 7, "title": "Task 7", "status": "pending" }] } }
      .taskmaster/state.json: |
        { "currentTag": "gone" }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-tag 1]

  - name: the-only-tag
    cites: [taskmaster.tag]
    level: core
    files:
      tasks.json: |
        { "next": { "tasks": [{ "id": 7, "title": "Task 7", "status": "pending" }] } }
    expect:
      verdict: ready
      task: "7"

  - name: several-tags-without-master
    cites: [taskmaster.tag]
    level: core
    files:
      tasks.json: |
        { "a": { "tasks": [{ "id": 1, "title": "Task 1", "status": "done" }] }, "b": { "tasks": [{ "id": 7, "title": "Task 7", "status": "pending" }] } }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-tag 1]

  - name: without-tags
    cites: [taskmaster.tag, read.detect]
    level: core
    profiles: [discovery, taskmaster]
    files:
      tasks.json: |
        { "tasks": [{ "id": 1, "title": "Task 1", "status": "pending", "subtasks": [{ "id": 1, "title": "Task 1", "status": "pending" }] }] }
    expect:
      verdict: ready
      task: "1.1"

  - name: null-subtasks
    cites: [taskmaster.subtasks]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "subtasks": null }
        ] } }
    expect:
      verdict: ready
      task: "1"

  - name: whole-id-on-a-subtask
    cites: [taskmaster.subtasks]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 5, "title": "Task 5", "status": "pending", "subtasks": [{ "id": "5.2", "title": "Task 5.2", "status": "pending" }] }
        ] } }
    expect:
      verdict: ready
      task: "5.2"

  - name: nested-subtasks
    cites: [taskmaster.subtasks, model.counts]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "subtasks": [{ "id": 2, "title": "Task 2", "status": "pending", "subtasks": [{ "id": 3, "title": "Task 3", "status": "pending" }] }] }
        ] } }
    expect:
      verdict: ready
      task: 1.2.3
      output: {counts: {total: 3}}

  - name: subtasks-is-text
    cites: [taskmaster.subtasks]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "done", "subtasks": "later" }
        ] } }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unreadable-item 2]

  - name: parent-after-its-subtasks
    cites: [model.ready]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "subtasks": [{ "id": 1, "title": "Task 1", "status": "done" }] }
        ] } }
    expect:
      verdict: ready
      task: "1"

  - name: sibling-dependency
    cites: [taskmaster.dependencies]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "subtasks": [{ "id": 1, "title": "Task 1", "status": "pending", "dependencies": [2] }, { "id": 2, "title": "Task 2", "status": "pending" }] },
          { "id": 2, "title": "Task 2", "status": "done" }
        ] } }
    expect:
      verdict: ready
      task: "1.2"

  - name: top-level-dependency
    cites: [taskmaster.dependencies]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "subtasks": [{ "id": 1, "title": "Task 1", "status": "pending", "dependencies": [2] }] },
          { "id": 2, "title": "Task 2", "status": "pending" }
        ] } }
    expect:
      verdict: ready
      task: "2"

  - name: dependency-on-a-subtask
    cites: [taskmaster.dependencies]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "dependencies": ["2.1"] },
          { "id": 2, "title": "Task 2", "status": "pending", "subtasks": [{ "id": 1, "title": "Task 1", "status": "done" }] }
        ] } }
    expect:
      verdict: ready
      task: "1"

  - name: parent-dependency-holds-subtasks
    cites: [model.ready]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "dependencies": [2], "subtasks": [{ "id": 1, "title": "Task 1", "status": "pending" }] },
          { "id": 2, "title": "Task 2", "status": "review" }
        ] } }
    expect:
      verdict: blocked
      task: null

  - name: blocked-parent-holds-subtasks
    cites: [model.ready]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "deferred", "subtasks": [{ "id": 1, "title": "Task 1", "status": "pending" }] }
        ] } }
    expect:
      verdict: blocked
      task: null

  - name: child-depends-on-its-parent
    cites: [model.cycle]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 5, "title": "Task 5", "status": "pending", "subtasks": [{ "id": 1, "title": "Task 1", "status": "pending", "dependencies": [5] }] }
        ] } }
    expect:
      verdict: blocked
      task: null
      diagnostics: [warning dependency-cycle 2]

  - name: cancelled-parent
    cites: [model.cancelled-parent]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "cancelled", "subtasks": [{ "id": 1, "title": "Task 1", "status": "pending" }] }
        ] } }
    expect:
      verdict: done
      task: null
      output: {counts: {cancelled: 2}}

  - name: open-child-goes-last
    cites: [model.open-child, model.order]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "done", "priority": "high", "subtasks": [{ "id": 1, "title": "Task 1", "status": "in-progress" }] },
          { "id": 2, "title": "Task 2", "status": "pending", "priority": "low" }
        ] } }
    expect:
      verdict: ready
      task: "2"
      diagnostics: [warning open-child 2]

  - name: under-a-parent-in-progress
    cites: [model.order]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "priority": "high" },
          { "id": 2, "title": "Task 2", "status": "in-progress", "priority": "low", "subtasks": [{ "id": 1, "title": "Task 1", "status": "pending" }] }
        ] } }
    expect:
      verdict: ready
      task: "2.1"

  - name: child-takes-its-parents-rank
    cites: [model.order]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "pending", "priority": "low", "subtasks": [{ "id": 1, "title": "Task 1", "status": "pending", "priority": "critical" }] },
          { "id": 2, "title": "Task 2", "status": "pending" }
        ] } }
    expect:
      verdict: ready
      task: "2"

  - name: unread-list
    cites: [read.unread]
    level: core
    profiles: [doubts, taskmaster]
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 1, "title": "Task 1", "status": "done", "children": [{ "id": 2, "title": "Task 2", "status": "pending" }] }
        ] } }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unread-list 2]

  - name: ties-by-document-order
    cites: [taskmaster.ties]
    level: core
    files:
      tasks.json: |
        { "master": { "tasks": [
          { "id": 9, "title": "Task 9", "status": "pending", "dependencies": [1] },
          { "id": 2, "title": "Task 2", "status": "pending" },
          { "id": 1, "title": "Task 1", "status": "done" }
        ] } }
    expect:
      verdict: ready
      task: "9"

  - name: added-task-has-what-the-tool-needs
    cites: [taskmaster.add]
    level: runtime
    before:
      - ["init", "--format", "taskmaster"]
      - ["add", "Two", "--depends-on", "1"]
      - ["add", "Two more"]
      - ["add", "Three", "--priority", "P1"]
    run: ["status"]
    expect:
      exit: 0
      contains: {".taskmaster/tasks/tasks.json": ["\"status\": \"pending\",\n        \"priority\": \"medium\"", "\"description\": \"Two\"", "\"dependencies\": [],\n        \"priority\": \"medium\"", "\"priority\": \"high\""]}

  - name: priority-number-is-refused
    cites: [taskmaster.add]
    level: runtime
    files:
      .taskmaster/tasks/tasks.json: |
        {"tasks":[{"id":1,"status":"pending"}]}
    run: ["add", "Two", "--priority", "2"]
    expect:
      exit: 2

  - name: cancelled-grandparent
    cites: [model.cancelled-parent]
    level: core
    files:
      tasks.json: |
        {"master": {"tasks": [{"id": 1, "status": "cancelled", "subtasks": [{"id": 1, "subtasks": [{"id": 1}]}]}]}}
    expect:
      verdict: done

  - name: subtask-depends-on-a-finished-task
    cites: [taskmaster.dependencies]
    level: core
    files:
      tasks.json: |
        {"master": {"tasks": [{"id": 3, "status": "done"}, {"id": 5, "subtasks": [{"id": 1, "dependencies": [3]}]}]}}
    expect:
      verdict: ready
      task: "5.1"

  - name: text-among-the-subtasks
    cites: [taskmaster.subtasks]
    level: core
    files:
      tasks.json: |
        {"master": {"tasks": [{"id": 1, "status": "done", "subtasks": ["Write it"]}]}}
    expect:
      verdict: invalid
      diagnostics: [error unreadable-item 1]
