format: yaml-stories
profiles: [yaml-stories]
cases:
  - name: cursor-todos
    cites: [yaml-stories.read, read.fallback]
    level: core
    profiles: [discovery, yaml-stories]
    files:
      .cursor/plans/x.plan.md: |
        ---
        name: Export
        todos:
          - id: todo-1
            content: Write the rows
            status: pending
        isProject: false
        ---

        - [x] Reader
        - [ ] Idea
      .cursor/plans/idea.plan.md: |
        Prose.
    run: ["next"]
    expect:
      verdict: ready
      task: todo-1

  - name: body-boxes-are-no-tasks
    cites: [yaml-stories.body]
    level: core
    files:
      .cursor/plans/x.plan.md: |
        ---
        name: Export
        todos:
          - id: todo-1
            content: Write the rows
            status: completed
        isProject: false
        ---

        - [x] Reader
        - [ ] Idea
    expect:
      verdict: done

  - name: broken-todos-are-no-checklist
    cites: [yaml-stories.read]
    level: core
    files:
      .cursor/plans/x.plan.md: |
        ---
        todos:
          - content: a: b
        ---
        - [x] One
    expect:
      verdict: invalid
      diagnostics: ["error yaml-syntax 3"]

  - name: ralphy
    cites: [yaml-stories.read, stories.completed, read.fallback]
    level: core
    profiles: [discovery, stories, yaml-stories]
    files:
      PRD.yaml: |
        # v1
        tasks:
        - title: A
          completed: true # keep
        - title: B
    run: ["next"]
    expect:
      verdict: ready
      task: "2"

  - name: playbook-is-no-plan
    cites: [yaml-stories.read]
    level: core
    files:
      site.yml: |
        tasks:
          - name: Install
            apt: nginx
    expect:
      verdict: invalid
      diagnostics: ["error unknown-format 1"]

  - name: finish-a-todo
    cites: [yaml-stories.change]
    level: runtime
    files:
      .cursor/plans/x.plan.md: |
        ---
        name: Export
        todos:
          - id: todo-1
            content: Write the rows
            status: pending
        isProject: false
        ---

        - [x] Reader
        - [ ] Idea
    run: ["finish", "todo-1", ".cursor/plans/x.plan.md"]
    expect:
      exit: 0
      files: {".cursor/plans/x.plan.md": "---\nname: Export\ntodos:\n  - id: todo-1\n    content: Write the rows\n    status: completed\nisProject: false\n---\n\n- [x] Reader\n- [ ] Idea\n"}

  - name: blocked-is-recorded
    cites: [yaml-stories.change]
    level: runtime
    files:
      .cursor/plans/x.plan.md: |
        ---
        name: Export
        todos:
          - id: todo-1
            content: Write the rows
            status: pending
        isProject: false
        ---

        - [x] Reader
        - [ ] Idea
    before:
      - ["block", "todo-1", "--reason", "No key"]
    expect:
      verdict: blocked
      files: {".cursor/plans/x.plan.md": "---\nname: Export\ntodos:\n  - id: todo-1\n    content: Write the rows\n    status: pending\nisProject: false\n---\n\n- [x] Reader\n- [ ] Idea\n"}

  - name: add-a-todo
    cites: [yaml-stories.change, change.add]
    level: runtime
    files:
      .cursor/plans/x.plan.md: |
        ---
        name: Export
        todos:
          - id: todo-1
            content: Write the rows
            status: pending
        isProject: false
        ---

        - [x] Reader
        - [ ] Idea
    run: ["add", "Fix: it", ".cursor/plans/x.plan.md"]
    expect:
      exit: 0
      files: {".cursor/plans/x.plan.md": "---\nname: Export\ntodos:\n  - id: todo-1\n    content: Write the rows\n    status: pending\n  - id: todo-2\n    content: \"Fix: it\"\n    status: pending\nisProject: false\n---\n\n- [x] Reader\n- [ ] Idea\n"}

  - name: finish-sets-completed
    cites: [stories.completed, change.bytes]
    level: runtime
    profiles: [stories, yaml-stories]
    files:
      PRD.yaml: |
        # v1
        tasks:
        - title: A
          completed: false # keep
    run: ["finish", "1", "PRD.yaml"]
    expect:
      exit: 0
      files: {"PRD.yaml": "# v1\ntasks:\n- title: A\n  completed: true # keep\n"}

  - name: add-to-ralphy
    cites: [change.add]
    level: runtime
    files:
      PRD.yaml: |
        # v1
        tasks:
        - title: A
          completed: false # keep
    run: ["add", "B", "PRD.yaml"]
    expect:
      exit: 0
      files: {"PRD.yaml": "# v1\ntasks:\n- title: A\n  completed: false # keep\n- title: B\n  completed: false\n"}

  - name: detected-under-any-name
    cites: [yaml-stories.read]
    level: core
    files:
      site.yaml: |
        tasks:
        - title: Writer
          completed: false
    expect:
      verdict: ready
      task: "1"

  - name: todos-of-a-named-plan
    cites: [yaml-stories.read]
    level: core
    files:
      a.plan.md: |
        ---
        todos:
        - id: a
          content: Write the rows
          status: pending
        ---
    expect:
      verdict: ready
      task: a
