format: task-folders
profiles: [task-folders]
cases:
  - name: folder-pending
    cites: [folders.status]
    level: core
    profiles: [discovery, task-folders]
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        ---
    run: [next]
    expect:
      verdict: ready
      task: a

  - name: folder-in-progress
    cites: [folders.status]
    level: core
    profiles: [discovery, task-folders]
    files:
      tasks/in-progress/a.md: |
        ---
        title: Task
        ---
    run: [next]
    expect:
      verdict: ready
      task: a

  - name: folder-review
    cites: [folders.status]
    level: core
    files:
      tasks/review/a.md: |
        ---
        title: Task
        ---
    run: [next, tasks]
    expect:
      verdict: blocked
      task: null

  - name: folder-attention
    cites: [folders.status]
    level: core
    profiles: [discovery, task-folders]
    files:
      tasks/attention/a.md: |
        ---
        title: Task
        ---
    run: [next]
    expect:
      verdict: blocked
      task: null

  - name: folder-completed
    cites: [folders.status]
    level: core
    profiles: [discovery, task-folders]
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
    run: [next]
    expect:
      verdict: done
      task: null

  - name: folder-approved
    cites: [folders.status]
    level: core
    profiles: [discovery, task-folders]
    files:
      tasks/approved/a.md: |
        ---
        title: Task
        ---
    run: [next]
    expect:
      verdict: done
      task: null

  - name: folder-merged
    cites: [folders.status]
    level: core
    profiles: [discovery, task-folders]
    files:
      tasks/merged/a.md: |
        ---
        title: Task
        ---
    run: [next]
    expect:
      verdict: done
      task: null

  - name: rework-first
    cites: [folders.rework]
    level: core
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        priority: critical
        ---
      tasks/needs-changes/b.md: |
        ---
        title: Task
        priority: low
        ---
    run: [next, tasks]
    expect:
      verdict: ready
      task: b

  - name: dependency-across-folders
    cites: [folders.id]
    level: core
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        depends_on: [T-1]
        ---
      tasks/review/x.md: |
        ---
        title: Task
        id: T-1
        ---
    run: [next, tasks]
    expect:
      verdict: blocked
      task: null

  - name: one-task-in-two-folders
    cites: [folders.id]
    level: core
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        ---
      tasks/completed/a.md: |
        ---
        title: Task
        ---
    run: [next, tasks]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error duplicate-id 2]

  - name: broken-file
    cites: [folders.broken]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/completed/b.md: |
        ---
        title: Task
        x: a: b
        ---
    run: [next, tasks]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error yaml-syntax 3]

  - name: empty-file
    cites: [folders.broken]
    level: core
    profiles: [discovery, task-folders]
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/pending/b.md: ""
    run: [next]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error missing-frontmatter 1]

  - name: stale-status
    cites: [folders.stale]
    level: diagnostics
    profiles: [discovery, task-folders]
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        status: completed
        ---
    run: [next]
    expect:
      verdict: ready
      task: a
      diagnostics: [warning stale-status 3]

  - name: readme-and-templates
    cites: [folders.status]
    level: core
    profiles: [discovery, task-folders]
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/pending/README.md: |
        Notes
      tasks/templates/t.md: |
        ---
        title: Task
        ---
    run: [next]
    expect:
      verdict: done
      task: null

  - name: file-in-an-unknown-folder
    cites: [folders.stray, model.doubt]
    level: core
    profiles: [discovery, doubts, task-folders]
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/pendign/b.md: |
        ---
        title: Task
        ---
    run: [next]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-folder 1]

  - name: alias
    cites: [folders.assignee]
    level: core
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        assigned_to: Backend
        ---
      tasks/pending/b.md: |
        ---
        title: Task
        agent: anvil
        ---
    run: [next, tasks, --worker, ui]
    expect:
      verdict: ready
      task: b

  - name: nothing-for-this-worker
    cites: [folders.assignee]
    level: core
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        assigned_to: Backend
        ---
      tasks/pending/b.md: |
        ---
        title: Task
        agent: anvil
        ---
    run: [next, tasks, --worker, scribe]
    expect:
      verdict: waiting
      task: null

  - name: unassigned
    cites: [folders.assignee]
    level: core
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        assigned_to: unassigned
        ---
    run: [next, tasks, --worker, anvil]
    expect:
      verdict: ready
      task: a

  - name: notes-and-cancelled
    cites: [folders.status]
    level: core
    profiles: [discovery, task-folders]
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/NOTES.md: |
        # Notes
      tasks/cancelled/c.md: |
        ---
        title: Task
        ---
    run: [next]
    expect:
      verdict: done
      task: null

  - name: own-aliases
    cites: [folders.assignee]
    level: core
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        assigned_to: Backend
        ---
      tasks/pending/b.md: |
        ---
        title: Task
        agent: anvil
        ---
      .loopfile/settings.json: |
        { "version": 1, "aliases": { "bob": ["backend"] } }
    run: [next, tasks, --worker, bob]
    expect:
      verdict: ready
      task: a

  - name: claim-moves
    cites: [folders.move]
    level: runtime
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        ---
    run: [next, --claim]
    expect:
      verdict: ready
      task: a
      output: {task: {path: tasks/in-progress/a.md}}
      files:
        tasks/pending/a.md: null
        tasks/in-progress/a.md: |
          ---
          title: Task
          ---

  - name: finish-moves-and-sets-the-key
    cites: [folders.move]
    level: runtime
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        status: pending
        ---
    run: [finish, a]
    expect:
      files:
        tasks/pending/a.md: null
        tasks/completed/a.md: |
          ---
          title: Task
          status: completed
          ---

  - name: release-returns-rework
    cites: [folders.move]
    level: runtime
    files:
      tasks/needs-changes/a.md: |
        ---
        title: Task
        ---
    before:
      - [start, a]
    run: [release, a]
    expect:
      files:
        tasks/needs-changes/a.md: |
          ---
          title: Task
          ---

  - name: cancel-moves
    cites: [folders.move]
    level: runtime
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        ---
    before:
      - [cancel, a, --reason, why]
    run: [next]
    expect:
      verdict: done
      task: null
      files:
        tasks/attention/a.md: |
          ---
          title: Task
          ---

  - name: alias-holds-a-lease
    cites: [folders.assignee]
    level: runtime
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        ---
    before:
      - [start, a, --worker, frontend]
    run: [next, --worker, anvil]
    expect:
      verdict: ready
      task: a

  - name: block-moves
    cites: [folders.move]
    level: runtime
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        ---
    run: [block, a, --reason, why]
    expect:
      files:
        tasks/attention/a.md: |
          ---
          title: Task
          ---

  - name: handoffs-are-notes
    cites: [folders.status]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        id: a
        ---
      tasks/handoffs/a.md: |
        # Notes
    run: ["next", "tasks"]
    expect:
      verdict: done

  - name: note-in-attention
    cites: [folders.notes]
    level: core
    files:
      tasks/pending/task-2.md: |
        ---
        id: task-2
        ---
      tasks/attention/task-2-abort.md: |
        # Gave up
      tasks/attention/why.md: |
        ---
        id: task-2
        ---
    run: ["next", "tasks"]
    expect:
      verdict: ready
      task: task-2

  - name: note-about-no-task
    cites: [folders.notes]
    level: core
    files:
      tasks/completed/task-2.md: |
        ---
        id: task-2
        ---
      tasks/attention/task-22.md: |
        # Gave up
    run: ["next", "tasks"]
    expect:
      verdict: invalid
      diagnostics: ["error missing-frontmatter 1"]

  - name: alias-of-a-red-team-worker
    cites: [folders.assignee]
    level: core
    files:
      tasks/pending/a.md: |
        ---
        id: a
        assigned_to: pentest
        ---
    run: ["next", "tasks", "--worker", "slag"]
    expect:
      verdict: ready
      task: a

  - name: short-folder-names
    cites: [folders.status]
    level: core
    files:
      tasks/done/a.md: |
        ---
        ---
      tasks/doing/b.md: |
        ---
        ---
      tasks/todo/c.md: |
        ---
        ---
    expect:
      verdict: "ready"
      task: "b"

  - name: short-names-are-kept
    cites: [folders.move]
    level: runtime
    files:
      tasks/todo/a.md: |
        ---
        ---
    run: ["finish", "a"]
    expect:
      exit: 0
      files: {"tasks/done/a.md": "---\n---\n"}

  - name: other-file-among-open-tasks
    cites: [folders.other]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        ---
      tasks/completed/a.png: |
        x
      tasks/pending/b.yaml: |
        id: b
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-file 1"]

  - name: readme-with-frontmatter
    cites: [folders.other]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        ---
      tasks/pending/README.md: |
        ---
        id: b
        ---
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-file 1"]

  - name: workplan-among-finished-tasks
    cites: [folders.other]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        id: PB
        title: Plan
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-file 8"]

  - name: archived-dependency
    cites: [folders.archive]
    level: core
    files:
      tasks/archive/a.md: |
        ---
        depends_on: [z]
        ---
      tasks/pending/b.md: |
        ---
        depends_on: [a]
        ---
    run: ["check-done", "tasks"]
    expect:
      verdict: "ready"
      task: "b"

  - name: archived-dependency-that-was-open
    cites: [folders.archive]
    level: core
    files:
      tasks/archive/a.md: |
        ---
        status: pending
        ---
      tasks/pending/b.md: |
        ---
        depends_on: [a]
        ---
    run: ["check-done", "tasks"]
    expect:
      verdict: "invalid"
      diagnostics: ["error unknown-dependency 2"]

  - name: task-in-a-subfolder
    cites: [folders.status, folders.id]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/pending/ui/b.md: |
        ---
        title: Task
        ---
    run: [next, tasks]
    expect:
      verdict: ready
      task: b

  - name: task-in-progress-is-resumed
    cites: [folders.status]
    level: core
    files:
      tasks/pending/a.md: |
        ---
        title: Task
        ---
      tasks/in-progress/b.md: |
        ---
        title: Task
        ---
    run: [next, tasks]
    expect:
      verdict: ready
      task: b

  - name: order-by-the-name-of-the-file
    cites: [folders.status]
    level: core
    files:
      tasks/pending/b.md: |
        ---
        title: Task
        ---
      tasks/todo/a.md: |
        ---
        title: Task
        ---
    run: [next, tasks]
    expect:
      verdict: ready
      task: a

  - name: mistyped-status-folder
    cites: [folders.stray]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/pendign/b.md: |
        ---
        title: Task
        ---
    run: [next, tasks]
    expect:
      verdict: invalid
      diagnostics: [error unknown-folder 1]

  - name: task-at-the-top
    cites: [folders.stray]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/b.md: |
        ---
        title: Task
        ---
    run: [next, tasks]
    expect:
      verdict: invalid
      diagnostics: [error unknown-folder 1]

  - name: note-at-the-top
    cites: [folders.stray]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/NOTES.md: |
        Hello
    run: [next, tasks]
    expect:
      verdict: done

  - name: other-file-among-finished-tasks
    cites: [folders.other]
    level: core
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/completed/a.txt: |
        Hello
    run: [next, tasks]
    expect:
      verdict: done

  - name: rework-by-priority
    cites: [folders.rework]
    level: core
    files:
      tasks/needs-changes/a.md: |
        ---
        priority: low
        ---
      tasks/needs-changes/b.md: |
        ---
        priority: high
        ---
    run: [next, tasks]
    expect:
      verdict: ready
      task: b

  - name: id-of-a-done-task-in-attention
    cites: [folders.notes]
    level: core
    files:
      tasks/attention/a.md: |
        ---
        id: a
        ---
      tasks/completed/a.md: |
        ---
        id: a
        ---
    run: [next, tasks]
    expect:
      verdict: invalid
      diagnostics: [error duplicate-id 2]

  - name: note-that-names-its-task-in-the-first-line
    cites: [folders.notes]
    level: core
    files:
      tasks/pending/task-2.md: |
        ---
        title: Task
        ---
      tasks/attention/stuck.md: |
        # Stuck on task-2
    run: [next, tasks]
    expect:
      verdict: ready
      task: task-2

  - name: plan-at-the-top-of-a-tree
    cites: [folders.other]
    level: core
    files:
      tasks/done/a.md: |
        ---
        id: a
        ---
      tasks/todo.md: |
        Status: pending
    run: [next, tasks]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 1]
