format: backlog-md
profiles: [backlog-md]
cases:
  - name: drafts-and-the-archive-are-no-work
    cites: [backlog.tree, read.fallback]
    level: core
    profiles: [backlog-md, discovery]
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: Done
        ---
      "backlog/drafts/task-2 - T.md": |
        ---
        id: TASK-2
        title: T2
        status: To Do
        ---
      "backlog/archive/tasks/task-3 - T.md": |
        ---
        id: TASK-3
        title: T3
        status: To Do
        ---
      backlog/tasks/readme.md: |
        Read me.
    run: ["next"]
    expect:
      verdict: done

  - name: tasks-folder-stands-for-the-tree
    cites: [backlog.tree, backlog.status]
    level: core
    files:
      "backlog/completed/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: To Do
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        title: T2
        status: To Do
        dependencies: [TASK-1]
        ---
    run: ["next", "backlog/tasks"]
    expect:
      verdict: ready
      task: TASK-2

  - name: one-file-stands-for-the-tree
    cites: [backlog.tree]
    level: core
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: Done
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        title: T2
        status: To Do
        ---
    expect:
      verdict: ready
      task: TASK-2

  - name: older-place-wins
    cites: [read.fallback]
    level: core
    profiles: [discovery, stories]
    format: stories
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: To Do
        ---
      PRD.yaml: |
        # v1
        tasks:
        - title: A
          completed: false # keep
      TODO.md: |
        ## Stage 1 [PENDING]
      prd.json: |
        [{"id": "A", "passes": false}]
    run: ["next"]
    expect:
      verdict: ready
      task: A

  - name: open-fallback-beside-a-finished-plan
    cites: [read.fallback]
    level: core
    profiles: [backlog-md, discovery]
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: To Do
        ---
      prd.json: |
        [{"passes": true}]
    run: ["next"]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 1]

  - name: finished-fallback-beside-a-finished-plan
    cites: [read.fallback]
    level: core
    profiles: [backlog-md, discovery]
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: Done
        ---
      prd.json: |
        [{"passes": true}]
    run: ["next"]
    expect:
      verdict: done

  - name: last-status-is-the-finished-one
    cites: [backlog.status]
    level: core
    files:
      backlog/config.yml: |
        statuses: [Open, Done, Shipped]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: shipped
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        title: T2
        status: Done
        ---
    run: ["next", "backlog"]
    expect:
      verdict: ready
      task: TASK-2

  - name: configuration-at-the-root
    cites: [backlog.status]
    level: core
    profiles: [backlog-md, discovery]
    files:
      backlog.config.yml: |
        statuses: [Open, Shipped]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: Done
        ---
    run: ["next"]
    expect:
      verdict: ready
      task: TASK-1
      diagnostics: ["warning unknown-status 4"]

  - name: broken-configuration
    cites: [backlog.status]
    level: core
    files:
      backlog/config.yml: |
        statuses: [a
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: Done
        ---
    run: ["next", "backlog"]
    expect:
      verdict: invalid
      diagnostics: ["error yaml-syntax 1"]

  - name: ids-without-case-and-zeros
    cites: [backlog.ids]
    level: core
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: Done
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        title: T2
        status: To Do
        dependencies: [task-001, 1]
        ---
    run: ["next", "backlog"]
    expect:
      verdict: ready
      task: TASK-2

  - name: ambiguous-dependency
    cites: [backlog.ids]
    level: core
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: Done
        ---
      "backlog/tasks/task-01 - T.md": |
        ---
        id: TASK-01
        title: T01
        status: Done
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        title: T2
        status: To Do
        dependencies: [TASK-1]
        ---
    run: ["next", "backlog"]
    expect:
      verdict: blocked
      diagnostics: ["warning unknown-dependency 5"]

  - name: subtask-comes-first
    cites: [backlog.ids]
    level: core
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: To Do
        ---
      "backlog/tasks/task-1.1 - T.md": |
        ---
        id: TASK-1.1
        title: T1.1
        status: To Do
        parent_task_id: task-1
        ---
    run: ["next", "backlog"]
    expect:
      verdict: ready
      task: "TASK-1.1"

  - name: ordinal-first
    cites: [backlog.order]
    level: core
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: To Do
        priority: high
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        title: T2
        status: To Do
        ordinal: 2000
        ---
    run: ["next", "backlog"]
    expect:
      verdict: ready
      task: TASK-2

  - name: then-priority
    cites: [backlog.order]
    level: core
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: To Do
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        title: T2
        status: To Do
        priority: low
        ---
    run: ["next", "backlog"]
    expect:
      verdict: ready
      task: TASK-2

  - name: then-the-number
    cites: [backlog.order]
    level: core
    files:
      "backlog/tasks/task-10 - T.md": |
        ---
        id: TASK-10
        title: T10
        status: To Do
        ---
      "backlog/tasks/task-9 - T.md": |
        ---
        id: TASK-9
        title: T9
        status: To Do
        ---
    run: ["next", "backlog"]
    expect:
      verdict: ready
      task: TASK-9

  - name: bare-assignee-and-criteria
    cites: [backlog.fields]
    level: core
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: To Do
        assignee: [@kim]
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        title: T2
        status: To Do
        assignee:
          - @Lee
        ---
        ## Acceptance Criteria
        - [x] #1 It works
    run: ["next", "backlog", "--worker", "lee"]
    expect:
      verdict: ready
      task: TASK-2

  - name: finish
    cites: [backlog.change]
    level: runtime
    files:
      backlog/config.yml: |
        statuses: [Open, Shipped]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: Open
        assignee: @kim
        ---
    run: ["finish", "task-1"]
    expect:
      exit: 0
      files: {"backlog/tasks/task-1 - T.md": "---\nid: TASK-1\ntitle: T1\nstatus: Shipped\nassignee: @kim\n---\n"}

  - name: cancelled-is-recorded
    cites: [backlog.change]
    level: runtime
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: In Progress
        ---
    before:
      - ["cancel", "TASK-1", "--reason", "Not needed"]
    run: ["next"]
    expect:
      verdict: done
      files: {"backlog/tasks/task-1 - T.md": "---\nid: TASK-1\ntitle: T1\nstatus: To Do\n---\n"}

  - name: reopen-moves-the-file
    cites: [backlog.change]
    level: runtime
    files:
      "backlog/completed/task-1 - T.md": |
        ---
        id: TASK-1
        title: T1
        status: Done
        ---
    run: ["reopen", "TASK-1"]
    expect:
      exit: 0
      files: {"backlog/completed/task-1 - T.md": null, "backlog/tasks/task-1 - T.md": "---\nid: TASK-1\ntitle: T1\nstatus: To Do\n---\n"}

  - name: add
    cites: [backlog.change]
    level: runtime
    files:
      "backlog/tasks/task-9 - T.md": |
        ---
        id: TASK-9
        title: T9
        status: To Do
        ---
    run: ["add", "Print it", "--priority", "P1"]
    expect:
      exit: 0
      contains: {"backlog/tasks/task-10 - print-it.md": ["id: TASK-10", "status: To Do", "priority: high"]}

  - name: blocked-as-the-last-status
    cites: [backlog.status]
    level: core
    files:
      backlog/config.yml: |
        statuses: [To Do, Done, Blocked]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: Blocked
        ---
    run: ["next", "backlog"]
    expect:
      verdict: blocked

  - name: empty-configuration
    cites: [backlog.status]
    level: core
    profiles: [backlog-md, discovery]
    files:
      backlog/config.yml: ""
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: Done
        ---
    run: ["next"]
    expect:
      verdict: invalid
      diagnostics: ["error invalid-value 1"]

  - name: block-writes-no-review
    cites: [backlog.change]
    level: runtime
    files:
      backlog/config.yml: |
        statuses: [To Do, Review, Done]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        ---
    before:
      - ["block", "TASK-1", "--reason", "No key"]
    run: ["next"]
    expect:
      verdict: blocked
      files: {"backlog/tasks/task-1 - T.md": "---\nid: TASK-1\nstatus: To Do\n---\n"}

  - name: finish-writes-done-before-cancelled
    cites: [backlog.change]
    level: runtime
    files:
      backlog/config.yml: |
        statuses: [To Do, Done, Archived, Won't Do, Cancelled]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        ---
    run: ["finish", "TASK-1"]
    expect:
      exit: 0
      files: {"backlog/tasks/task-1 - T.md": "---\nid: TASK-1\nstatus: Done\n---\n"}

  - name: cancel-writes-the-column
    cites: [backlog.change]
    level: runtime
    files:
      backlog/config.yml: |
        statuses: [To Do, Done, Duplicate, Dropped]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        ---
    run: ["cancel", "TASK-1", "--reason", "No need"]
    expect:
      exit: 0
      files: {"backlog/tasks/task-1 - T.md": "---\nid: TASK-1\nstatus: Dropped\n---\n"}

  - name: no-finished-column
    cites: [backlog.change]
    level: runtime
    files:
      backlog/config.yml: |
        statuses: [To Do, In Progress, Cancelled]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        ---
    run: ["finish", "TASK-1"]
    expect:
      exit: 1
      refusal: unsafe-edit
      files: {"backlog/tasks/task-1 - T.md": "---\nid: TASK-1\nstatus: To Do\n---\n"}

  - name: closed-columns-after-done
    cites: [backlog.status]
    level: core
    profiles: [backlog-md, discovery]
    files:
      backlog/config.yml: |
        statuses: [To Do, ✅ Done, Archived, ❌ Cancelled]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: ✅ Done
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        status: Archived
        ---
      "backlog/tasks/task-3 - T.md": |
        ---
        id: TASK-3
        status: ❌ Cancelled
        ---
    run: ["next"]
    expect:
      verdict: done
      output: {"counts": {"done": 2, "cancelled": 1}}

  - name: open-column-after-done
    cites: [backlog.status]
    level: core
    profiles: [backlog-md, discovery]
    files:
      backlog/config.yml: |
        statuses: [To Do, Done, Backlog]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: Done
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        status: Backlog
        ---
    run: ["next"]
    expect:
      verdict: ready
      task: "TASK-2"

  - name: rejected-before-done-is-open
    cites: [backlog.status]
    level: core
    profiles: [backlog-md, discovery]
    files:
      backlog/config.yml: |
        statuses: [To Do, Rejected, Done]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: Rejected
        ---
    run: ["next"]
    expect:
      verdict: ready
      task: "TASK-1"

  - name: cancelled-in-completed-meets-no-dependency
    cites: [backlog.status]
    level: core
    profiles: [backlog-md, discovery]
    files:
      backlog/config.yml: |
        statuses: [To Do, Done, Cancelled]
      "backlog/completed/task-1 - T.md": |
        ---
        id: TASK-1
        status: Cancelled
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        status: To Do
        dependencies: [TASK-1]
        ---
    run: ["next"]
    expect:
      verdict: blocked

  - name: own-priorities
    cites: [backlog.order]
    level: core
    files:
      backlog/config.yml: |
        priorities: [Very High, Low, High]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        priority: critical
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        status: To Do
        priority: high
        ---
      "backlog/tasks/task-3 - T.md": |
        ---
        id: TASK-3
        status: To Do
        priority: very high
        ---
    run: ["next", "backlog"]
    expect:
      verdict: ready
      task: "TASK-3"
      diagnostics: ["warning unknown-priority 4"]

  - name: unknown-priority
    cites: [backlog.order]
    level: core
    profiles: [backlog-md, discovery]
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        priority: very high
        ---
    run: ["next"]
    expect:
      verdict: ready
      task: "TASK-1"
      diagnostics: ["warning unknown-priority 4"]

  - name: add-with-an-own-priority-and-a-check
    cites: [backlog.change]
    level: runtime
    files:
      backlog/config.yml: |
        priorities: [Very High, Low, High]
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        ---
    run: ["add", "B", "--priority", "Very High", "--check", "make"]
    expect:
      exit: 0
      contains: {"backlog/tasks/task-2 - b.md": ["priority: very high\n---\n\n```yaml loopfile\nchecks:\n  - make\n```\n"]}

  - name: checks-in-the-body-are-run
    cites: [backlog.block]
    level: runtime
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        ---

        ```yaml loopfile
        checks: exit 1
        ```
    run: ["finish", "TASK-1"]
    expect:
      exit: 1
      refusal: check-failed

  - name: checks-in-the-frontmatter-are-run-too
    cites: [backlog.block]
    level: runtime
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        checks: exit 1
        ---

        ```yaml loopfile
        checks: exit 0
        ```
    run: ["finish", "TASK-1"]
    expect:
      exit: 1
      refusal: check-failed

  - name: edit-moves-checks-to-the-body
    cites: [backlog.change]
    level: runtime
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        checks:
          - make
        ---

        ## Description

        Do it.
    run: ["edit", "TASK-1", "--append", "--check", "make lint"]
    expect:
      exit: 0
      files: {"backlog/tasks/task-1 - T.md": "---\nid: TASK-1\nstatus: To Do\n---\n\n```yaml loopfile\nchecks:\n  - make\n  - make lint\n```\n\n## Description\n\nDo it.\n"}

  - name: description-never-replaces-the-block
    cites: [backlog.change]
    level: runtime
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: To Do
        ---

        ## Description

        Do it.

        ```yaml loopfile
        checks: make
        ```
    run: ["edit", "TASK-1", "--description", "Other"]
    expect:
      exit: 1
      refusal: unsafe-edit

  - name: block-that-never-closes
    cites: [backlog.block]
    level: core
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: Done
        ---
        ```loopfile
        checks: make
    run: ["next", "backlog"]
    expect:
      verdict: invalid
      diagnostics: ["error unclosed-fence 5"]

  - name: second-block
    cites: [backlog.block]
    level: core
    files:
      "backlog/tasks/task-1 - T.md": |
        ---
        id: TASK-1
        status: Done
        ---

        ```yaml loopfile
        checks: a
        ```

        ```yaml loopfile
        checks: b
        ```
    run: ["next", "backlog"]
    expect:
      verdict: invalid
      diagnostics: ["error duplicate-key 10"]

  - name: own-directory-is-found
    cites: [backlog.directory]
    level: core
    profiles: [backlog-md, discovery]
    files:
      backlog.config.yml: |
        statuses: [New, Live]
        backlog_directory: "docs/board"
      "docs/board/completed/task-1 - T.md": |
        ---
        id: TASK-1
        status: Live
        ---
      "docs/board/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        status: Live
        ---
      "docs/board/tasks/task-3 - T.md": |
        ---
        id: TASK-3
        status: New
        ---
    run: ["next"]
    expect:
      verdict: ready
      task: "TASK-3"

  - name: own-directory-is-named
    cites: [backlog.directory]
    level: core
    files:
      backlog.config.yml: |
        statuses: [New, Live]
        backlog_directory: "docs/board"
      "docs/board/completed/task-1 - T.md": |
        ---
        id: TASK-1
        status: Live
        ---
      "docs/board/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        status: Live
        ---
      "docs/board/tasks/task-3 - T.md": |
        ---
        id: TASK-3
        status: New
        ---
      docs/board/readme.md: |
        Read me.
      docs/board/notes.md: |
        Notes.
    run: ["next", "docs/board"]
    expect:
      verdict: ready
      task: "TASK-3"

  - name: file-of-an-own-directory
    cites: [backlog.directory]
    level: core
    files:
      backlog.config.yml: |
        statuses: [New, Live]
        backlog_directory: "docs/board"
      "docs/board/completed/task-1 - T.md": |
        ---
        id: TASK-1
        status: Live
        ---
      "docs/board/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        status: Live
        ---
      "docs/board/tasks/task-3 - T.md": |
        ---
        id: TASK-3
        status: New
        ---
    run: ["next", "docs/board/tasks/task-2 - T.md"]
    expect:
      verdict: ready
      task: "TASK-3"

  - name: own-directory-called-tasks
    cites: [backlog.directory]
    level: core
    profiles: [backlog-md, discovery]
    files:
      backlog.config.yml: |
        statuses: [New, Live]
        backlog_directory: "tasks"
      "tasks/completed/task-1 - T.md": |
        ---
        id: TASK-1
        status: Live
        ---
      "tasks/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        status: Live
        ---
      "tasks/tasks/task-3 - T.md": |
        ---
        id: TASK-3
        status: New
        ---
    run: ["next"]
    expect:
      verdict: ready
      task: "TASK-3"

  - name: usual-directory-is-named-in-the-configuration
    cites: [backlog.directory]
    level: core
    profiles: [backlog-md, discovery]
    files:
      backlog.config.yml: |
        statuses: [New, Live]
        backlog_directory: "backlog"
      "backlog/completed/task-1 - T.md": |
        ---
        id: TASK-1
        status: Live
        ---
      "backlog/tasks/task-2 - T.md": |
        ---
        id: TASK-2
        status: Live
        ---
      "backlog/tasks/task-3 - T.md": |
        ---
        id: TASK-3
        status: New
        ---
    run: ["next"]
    expect:
      verdict: ready
      task: "TASK-3"
      output: {"counts": {"total": 3}}

  - name: draft-in-a-named-tree
    cites: [backlog.tree]
    level: core
    files:
      backlog/completed/task-1 - T.md: |
        ---
        id: task-1
        ---
      backlog/drafts/task-2 - T.md: |
        ---
        id: task-2
        ---
    run: [next, backlog]
    expect:
      verdict: done

  - name: task-in-an-unknown-folder
    cites: [backlog.tree]
    level: core
    files:
      backlog/completed/task-1 - T.md: |
        ---
        id: task-1
        ---
      backlog/later/task-2 - T.md: |
        ---
        id: task-2
        ---
    run: [next, backlog]
    expect:
      verdict: invalid
      diagnostics: [error unknown-folder 1]

  - name: dropped-column-after-done
    cites: [backlog.status]
    level: core
    files:
      backlog/config.yml: |
        statuses: [To Do, Done, Obsolete]
      backlog/tasks/task-1 - T.md: |
        ---
        id: task-1
        status: Done
        ---
      backlog/tasks/task-2 - T.md: |
        ---
        id: task-2
        status: Obsolete
        ---
    run: [next, backlog]
    expect:
      verdict: done

  - name: parked-column-after-done
    cites: [backlog.status]
    level: core
    files:
      backlog/config.yml: |
        statuses: [To Do, Done, Parked]
      backlog/tasks/task-1 - T.md: |
        ---
        id: task-1
        status: Parked
        ---
    run: [next, backlog]
    expect:
      verdict: blocked

  - name: bare-number-has-the-own-prefix
    cites: [backlog.ids]
    level: core
    files:
      backlog/config.yml: |
        task_prefix: bug
      backlog/completed/bug-1 - T.md: |
        ---
        id: bug-1
        ---
      backlog/tasks/bug-2 - T.md: |
        ---
        id: bug-2
        dependencies: [1]
        ---
    run: [next, backlog]
    expect:
      verdict: ready
      task: bug-2

  - name: several-assignees
    cites: [backlog.fields]
    level: core
    files:
      backlog/tasks/task-1 - T.md: |
        ---
        id: task-1
        assignee: [ann, kim]
        ---
    run: [next, backlog, --worker, bob]
    expect:
      verdict: ready
      task: task-1

  - name: unknown-key-in-the-block
    cites: [backlog.block]
    level: core
    files:
      backlog/tasks/task-1 - T.md: |
        ---
        id: task-1
        ---
        ```yaml loopfile
        chekcs: make
        ```
    run: [next, backlog]
    expect:
      verdict: invalid
      diagnostics: [error invalid-value 5]
