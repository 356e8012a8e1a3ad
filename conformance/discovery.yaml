format: workplan
cases:
  - name: plan-md
    cites: [read.discovery]
    level: core
    profiles: [discovery]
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
      README.md: |
        - [ ] not a plan
    run: [next]
    expect:
      verdict: ready
      task: A

  - name: workplans-folder
    cites: [read.discovery, read.folder]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: |
        ---
        id: WP
        title: Plan
        status: archived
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
        id: B
        status: todo
        ```
      workplans/README.md: |
        Notes
    run: [next]
    expect:
      verdict: ready
      task: B
      output: {plans: [{path: workplans/b.md}]}

  - name: taw
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    format: task-loop
    files:
      .taw/task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "a", "title": "Task a", "status": "pending" }
        ] }
    run: [next]
    expect:
      verdict: ready
      task: a

  - name: scripts-ralph
    cites: [read.discovery]
    level: core
    profiles: [discovery, stories]
    format: stories
    files:
      scripts/ralph/prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false }
        ] }
    run: [next]
    expect:
      verdict: ready
      task: a

  - name: kiro
    cites: [read.discovery]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      .kiro/specs/login/tasks.md: |
        - [ ] 1. One
    run: [next]
    expect:
      verdict: ready
      task: "1"

  - name: nothing-found
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    files:
      plan.md: |
        Some thoughts.
    run: [next]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error no-plan 1]

  - name: emptied-plan
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    files:
      plan.md: ""
    run: [next]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-format 1]

  - name: damaged-checklist
    cites: [read.discovery]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      TODO.md:
        base64: LSBbIF0gQ2Fm6Q==
    run: [next]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error encoding 1]

  - name: index-that-is-a-plan
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: B
        status: done
        ```
      workplans/index.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    run: [next]
    expect:
      verdict: ready
      task: A

  - name: named-folder
    cites: [read.folder]
    level: core
    profiles: [discovery]
    files:
      plans/a.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
      plans/notes.md: |
        Notes
    run: [next, plans]
    expect:
      verdict: ready
      task: A

  - name: empty-file-in-a-named-folder
    cites: [read.folder]
    level: core
    profiles: [discovery]
    files:
      plans/a.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
      plans/b.md: ""
    run: [next, plans]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-format 1]

  - name: folder-without-a-plan
    cites: [read.folder]
    level: core
    profiles: [discovery]
    files:
      plans/notes.md: |
        Notes
    run: [next, plans]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error no-plan 1]

  - name: several-kinds
    cites: [read.ambiguous]
    level: core
    profiles: [discovery, stories]
    format: stories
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
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false }
        ] }
    run: [next]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error ambiguous-plan 1]

  - name: format-chooses-a-kind
    cites: [read.ambiguous]
    level: core
    profiles: [discovery, stories]
    format: stories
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
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false }
        ] }
    run: [next, --format, stories]
    expect:
      verdict: ready
      task: a

  - name: validate-takes-all-kinds
    cites: [read.ambiguous]
    level: diagnostics
    profiles: [discovery, stories]
    format: stories
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: Todo
        ```
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": "false" }
        ] }
    run: [validate]
    expect:
      diagnostics: [warning status-spelling 8, warning passes-text 2]

  - name: workplan-under-a-checklist-name
    cites: [read.detect]
    level: core
    profiles: [discovery]
    files:
      TODO.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A

  - name: checklist-under-any-name
    cites: [read.detect]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      notes.md: |
        - [ ] T1 One
    expect:
      verdict: ready
      task: T1

  - name: format-overrides
    cites: [read.detect]
    level: core
    profiles: [checklist, discovery]
    format: checklist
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
        - [x] T1 One
    run: [next, plan.md, --format, checklist]
    expect:
      verdict: done
      task: null

  - name: broken-frontmatter-is-no-checklist
    cites: [read.no-fallback]
    level: core
    profiles: [discovery]
    files:
      plan.md: |
        ---
        id: WP
        title: A: b
        status: active
        ---
        - [x] One
    expect:
      verdict: invalid
      task: null
      diagnostics: [error yaml-syntax 3]

  - name: unclosed-frontmatter-is-no-checklist
    cites: [read.no-fallback]
    level: core
    profiles: [discovery]
    files:
      plan.md: |
        ---
        id: WP
        status: active

        - [x] One
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unclosed-frontmatter 1]

  - name: prose
    cites: [read.detect]
    level: core
    profiles: [discovery]
    files:
      plan.md: |
        All done!
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-format 1]

  - name: folder-takes-markdown
    cites: [read.folder]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plans/a.md: |
        - [x] T1 One
      plans/b.markdown: |
        - [ ] T2 Two
    run: ["check-done", "plans"]
    expect:
      verdict: ready
      task: T2

  - name: folder-takes-capital-extension
    cites: [read.folder]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plans/a.md: |
        - [x] T1 One
      plans/b.MD: |
        - [ ] T2 Two
    run: ["check-done", "plans"]
    expect:
      verdict: ready
      task: T2

  - name: folder-takes-txt
    cites: [read.folder]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plans/a.md: |
        - [x] T1 One
      plans/b.txt: |
        - [ ] T2 Two
    run: ["check-done", "plans"]
    expect:
      verdict: ready
      task: T2

  - name: folder-takes-no-extension
    cites: [read.folder]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plans/a.md: |
        - [x] T1 One
      plans/b: |
        - [ ] T2 Two
    run: ["check-done", "plans"]
    expect:
      verdict: ready
      task: T2

  - name: folder-takes-jsonc
    cites: [read.folder]
    level: core
    profiles: [discovery, stories]
    format: stories
    files:
      plans/a.json: |
        [{"id": "A", "passes": true}]
      plans/b.jsonc: |
        [{"id": "B", "passes": false}]
    run: ["check-done", "plans"]
    expect:
      verdict: ready
      task: B

  - name: folder-takes-cut-off-jsonc
    cites: [read.folder]
    level: core
    profiles: [discovery, stories]
    format: stories
    files:
      plans/a.json: |
        [{"id": "A", "passes": true}]
      plans/b.jsonc: "[{\"id\": \"B\", \"pas"
    run: ["check-done", "plans"]
    expect:
      verdict: invalid
      diagnostics: ["error json-syntax 1"]

  - name: folder-leaves-backups-programs-and-other-files
    cites: [read.folder]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plans/a.md: |
        - [x] T1 One
      plans/a.md.bak: |
        - [ ] T1 One
      plans/make.sh: |
        cat <<END
        - [ ] T1 One
        END
      plans/empty.txt: ""
      plans/logo.png: {"base64": "iVBORwAAAAA="}
    run: ["check-done", "plans"]
    expect:
      verdict: done

  - name: folder-leaves-notes-beside-another-format
    cites: [read.folder]
    level: core
    profiles: [discovery, stories]
    format: stories
    files:
      ralph/prd.json: |
        [{"id": "A", "passes": true}]
      ralph/ideas.txt: |
        - [x] Tried it
    run: ["check-done", "ralph"]
    expect:
      verdict: done

  - name: workplans-folder-takes-txt
    cites: [read.folder]
    level: core
    profiles: [discovery]
    format: workplan
    files:
      workplans/a.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      workplans/b.txt: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["check-done"]
    expect:
      verdict: ready
      task: B

  - name: markdown-file-stands-for-its-tree
    cites: [folders.status]
    level: core
    profiles: [task-folders]
    format: task-folders
    files:
      tasks/completed/a.markdown: |
        ---
        id: A
        ---
      tasks/pending/b.md: |
        ---
        id: B
        ---
    expect:
      verdict: ready
      task: B

  - name: folder-leaves-notes-and-copies
    cites: [read.folder]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plans/a.md: |
        - [x] T1 One
      plans/README.txt: |
        - [x] T2 Two
      plans/CHANGELOG: |
        - T2 Two
      plans/b.md.1: |
        - [ ] T2 Two
      plans/progress.txt: |
        - [ ] T2 Two
    run: ["check-done", "plans"]
    expect:
      verdict: done

  - name: folder-leaves-settings-with-comments
    cites: [read.folder]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plans/a.md: |
        - [x] T1 One
      plans/deno.jsonc: |
        {
          // Mine
          "name": "x"
        }
    run: ["check-done", "plans"]
    expect:
      verdict: done

  - name: folder-takes-stories-in-txt
    cites: [read.folder]
    level: core
    profiles: [discovery, stories]
    format: stories
    files:
      plans/a.md: |
        - [ ] T1 One
      plans/b.txt: |
        [{"id": "B", "passes": false}]
    run: ["check-done", "plans"]
    expect:
      verdict: invalid
      diagnostics: ["error ambiguous-plan 1"]

  - name: several-native-kinds
    cites: [read.ambiguous]
    level: core
    profiles: [discovery]
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      tasks/pending/a.md: |
        ---
        ---
    run: ["next"]
    expect:
      verdict: invalid
      diagnostics: ["error ambiguous-plan 1"]

  - name: an-index-and-notes-among-workplans-are-no-plans
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    format: workplan
    files:
      workplans/a.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## TASK-1

        ```task
        id: TASK-1
        status: done
        ```
      workplans/index.md: |
        # Our plans
      workplans/notes.txt: |
        Hello
    run: ["check-done"]
    expect:
      verdict: done

  - name: plan-in-a-subfolder
    cites: [read.folder]
    level: core
    profiles: [discovery]
    files:
      plans/a.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      plans/later/b.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["check-done", "plans"]
    expect:
      verdict: "ready"
      task: "B"

  - name: plans-sorted-into-folders
    cites: [read.folder]
    level: core
    profiles: [discovery]
    files:
      plans/completed/a.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      plans/active/b.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["check-done", "plans"]
    expect:
      verdict: "ready"
      task: "B"

  - name: open-plan-in-completed
    cites: [read.folder]
    level: core
    profiles: [discovery]
    files:
      plans/completed/b.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["check-done", "plans"]
    expect:
      verdict: "ready"
      task: "B"

  - name: plan-named-like-notes
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      workplans/agents.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["check-done"]
    expect:
      verdict: "ready"
      task: "B"

  - name: plan-named-index-in-a-folder
    cites: [read.folder]
    level: core
    profiles: [discovery]
    files:
      plans/a.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      plans/index.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["check-done", "plans"]
    expect:
      verdict: "ready"
      task: "B"

  - name: template-is-a-doubt
    cites: [doubt.file]
    level: core
    profiles: [discovery, doubts]
    files:
      workplans/a.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      workplans/templates/b.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["check-done"]
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-file 9"]

  - name: dismissed-template
    cites: [doubt.file]
    level: core
    profiles: [discovery, doubts]
    files:
      workplans/a.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      workplans/_template.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```

        <!-- loopfile: ignore-file -->
    run: ["check-done"]
    expect:
      verdict: "done"

  - name: task-loop-among-workplans
    cites: [doubt.file]
    level: core
    profiles: [discovery, doubts]
    files:
      workplans/a.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      workplans/b.json: |
        {"version": 1, "tasks": [{"id": "B", "title": "b", "status": "pending"}]}
    run: ["check-done"]
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-file 1"]

  - name: doubt-outlives-an-archived-first-plan
    cites: [doubt.file]
    level: core
    profiles: [discovery, doubts]
    files:
      plans/a.md: |
        ---
        id: PA
        title: Plan
        status: archived
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      plans/b.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      plans/c.md: |
        Status: pending
    run: ["check-done", "plans"]
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-file 1"]

  - name: deeper-checklist-is-a-doubt
    cites: [doubt.file]
    level: core
    profiles: [checklist, discovery, doubts]
    format: checklist
    files:
      plans/a.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      plans/notes/b.md: |
        - [ ] T2 Two
    run: ["check-done", "plans"]
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-file 1"]

  - name: root-is-not-searched-below
    cites: [read.folder]
    level: core
    profiles: [discovery]
    files:
      .loopfile/settings.json: |
        {}
      plan.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      examples/b.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["check-done", "."]
    expect:
      verdict: "done"

  - name: python-package-is-no-tree
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    files:
      plan.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
      tasks/review/__init__.py: ""
    run: ["check-done"]
    expect:
      verdict: "ready"
      task: "B"

  - name: ticked-list-beside-an-open-plan
    cites: [read.leftover]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plan.md: |
        ---
        id: PB
        title: Plan
        status: active
        ---

        ## B

        ```task
        id: B
        status: todo
        ```
      TODO.md: |
        - [x] T1 One
    run: ["check-done"]
    expect:
      verdict: "ready"
      task: "B"

  - name: ticked-list-beside-a-finished-plan
    cites: [read.leftover]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plan.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      TODO.md: |
        - [x] T1 One
    run: ["check-done"]
    expect:
      verdict: "done"

  - name: ticked-list-with-a-doubt-still-counts
    cites: [read.leftover]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plan.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      TODO.md: |
        - [x] T1 One

        Status: pending
    run: ["check-done"]
    expect:
      verdict: "invalid"
      diagnostics: ["error ambiguous-plan 1"]

  - name: roadmap-is-found-last
    cites: [read.roadmap]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      .planning/ROADMAP.md: |
        - [ ] T1 One
      ROADMAP.md: |
        - [ ] T2 Two
    run: ["check-done"]
    expect:
      verdict: "ready"
      task: "T1"

  - name: roadmap-yields-to-any-plan
    cites: [read.roadmap]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      plan.md: |
        ---
        id: PA
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      ROADMAP.md: |
        - [ ] T2 Two
    run: ["check-done"]
    expect:
      verdict: "done"

  - name: task-loop-named-tasks
    cites: [read.detect]
    level: core
    profiles: [discovery]
    format: task-loop
    files:
      tasks.json: |
        {"version": 1, "tasks": [{"id": "A", "title": "a", "status": "pending", "priority": 0}, {"id": "B", "title": "b", "status": "pending", "priority": 1}]}
    expect:
      verdict: "ready"
      task: "B"

  - name: boxes-under-an-id-and-a-title
    cites: [read.detect]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      spec.md: |
        ---
        id: "2.1"
        title: Export
        ---
        - [ ] T1 One
    run: ["check-done", "spec.md"]
    expect:
      verdict: "ready"
      task: "T1"

  - name: json-in-a-markdown-file
    cites: [read.detect]
    level: core
    profiles: [discovery]
    format: task-loop
    files:
      plan.md: |
        {"version": 1, "tasks": [{"id": "A", "title": "a", "status": "pending"}]}
    expect:
      verdict: ready
      task: A
      action: work

  - name: json-in-a-text-file
    cites: [read.detect]
    level: core
    profiles: [discovery]
    format: task-loop
    files:
      loop.txt: |
        {"version": 1, "tasks": [{"id": "A", "title": "a", "status": "pending"}]}
    expect:
      verdict: ready
      task: A
      action: work

  - name: an-empty-readme-is-no-plan
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    format: workplan
    files:
      workplans/a.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        ```task
        id: A
        status: done
        ```
      workplans/README.md: ""
    run: [next]
    expect:
      verdict: done

  - name: found-from-the-root-only
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        ```task
        id: A
        status: done
        ```
      pkg/plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: B
        status: todo
        ```
    run: [next]
    expect:
      verdict: done

  - name: several-folders
    cites: [read.folder]
    level: core
    profiles: [discovery]
    format: workplan
    files:
      a/plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        ```task
        id: A
        status: done
        ```
      b/workplans/x.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: B
        status: todo
        ```
    run: [next, a, b]
    expect:
      verdict: ready
      task: B
      action: work

  - name: hidden-folders-and-packages-are-not-searched
    cites: [read.folder]
    level: core
    profiles: [discovery]
    format: workplan
    files:
      p/a.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        ```task
        id: A
        status: done
        ```
      p/.cache/b.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: B
        status: todo
        ```
      p/node_modules/x/b.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: B
        status: todo
        ```
    run: [next, p]
    expect:
      verdict: done

  - name: format-settles-an-ambiguity
    cites: [read.ambiguous]
    level: core
    profiles: [discovery]
    format: task-loop
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        ```task
        id: A
        status: done
        ```
      task-loop.json: |
        {"version": 1, "tasks": [{"id": "A", "title": "a", "status": "pending"}]}
    run: [next, --format, task-loop]
    expect:
      verdict: ready
      task: A
      action: work

  - name: steps-under-the-name-of-a-plan
    cites: [outline.found]
    level: core
    profiles: [discovery, outline]
    format: outline
    files:
      p/plan.md: |
        ## Step 1: Read
    run: [next, p]
    expect:
      verdict: ready
      task: step-1
      action: work

  - name: layout-of-spec-kit
    cites: [read.discovery]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      specs/001-login/tasks.md: |
        - [x] T1 One
        - [ ] T2 Two
      specs/001-login/design.md: |
        Status: pending
    run: [next]
    expect:
      verdict: ready
      task: T2
      action: work

  - name: layout-of-kiro
    cites: [read.discovery]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      .kiro/specs/login/tasks.md: |
        - [x] T1 One
        - [ ] T2 Two
      .kiro/specs/login/design.md: |
        Status: pending
    run: [next]
    expect:
      verdict: ready
      task: T2
      action: work

  - name: layout-of-openspec
    cites: [read.discovery]
    level: core
    profiles: [checklist, discovery]
    format: checklist
    files:
      openspec/changes/login/tasks.md: |
        - [x] T1 One
        - [ ] T2 Two
      openspec/changes/login/design.md: |
        Status: pending
    run: [next]
    expect:
      verdict: ready
      task: T2
      action: work

  - name: format-overrides-the-extension
    cites: [read.detect]
    level: core
    profiles: [discovery]
    files:
      plan.json: |
        ---
        id: A
        title: Plan
        status: active
        ---
        ```task
        id: a
        status: todo
        ```
    run: [next, plan.json, --format, workplan]
    expect:
      verdict: ready
      task: a

  - name: tilde-fence-overrides-the-name
    cites: [read.detect]
    level: core
    profiles: [discovery]
    files:
      TODO.md: |
        ---
        id: A
        title: Plan
        status: active
        ---
        ~~~task
        id: a
        status: todo
        ~~~
    expect:
      verdict: ready
      task: a

  - name: emptied-plan-beside-finished-ones
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: done
        ---
        ```task
        id: a
        status: done
        ```
      plan.md: ""
    run: [next]
    expect:
      verdict: invalid
      diagnostics: [error unknown-format 1]

  - name: notes-under-the-name-of-a-plan
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: done
        ---
        ```task
        id: a
        status: done
        ```
      plan.md: |
        Some thoughts.
      tasks.json: |
        {"editor": "vim"}
    run: [next]
    expect:
      verdict: done

  - name: workplan-in-a-subfolder
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: done
        ---
        ```task
        id: a
        status: done
        ```
      workplans/old/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---
        ```task
        id: b
        status: todo
        ```
    run: [next]
    expect:
      verdict: ready
      task: b

  - name: template-is-not-handed-out
    cites: [read.discovery]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: |
        ---
        id: A
        title: Plan
        status: done
        ---
        ```task
        id: a
        status: done
        ```
      workplans/templates/b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---
        ```task
        id: b
        status: todo
        ```

        <!-- loopfile: ignore-file -->
    run: [next]
    expect:
      verdict: done

  - name: backup-in-a-named-folder
    cites: [read.folder]
    level: core
    profiles: [discovery]
    files:
      p/a.md: |
        ---
        id: A
        title: Plan
        status: done
        ---
        ```task
        id: a
        status: done
        ```
      p/a.md.bak: |
        ---
        id: A
        title: Plan
        status: active
        ---
        ```task
        id: a
        status: todo
        ```
    run: [next, p]
    expect:
      verdict: done

  - name: task-file-stands-for-its-tree
    cites: [read.folder]
    level: core
    format: task-folders
    profiles: [discovery, task-folders]
    files:
      tasks/completed/a.md: |
        ---
        title: Task
        ---
      tasks/pending/b.md: |
        ---
        title: Task
        ---
    run: [next, tasks/completed/a.md]
    expect:
      verdict: ready
      task: b

  - name: fallback-in-a-named-folder-gives-way
    cites: [read.fallback]
    level: core
    profiles: [discovery, yaml-stories]
    files:
      p/a.md: |
        ---
        id: A
        title: Plan
        status: active
        ---
        ```task
        id: a
        status: todo
        ```
      p/PRD.yaml: |
        tasks:
        - title: Old
          completed: true
    run: [next, p]
    expect:
      verdict: ready
      task: a
