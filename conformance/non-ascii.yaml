# Characters outside ASCII that a reader treats specially. The other marks of boxes are in checklist.yaml.
format: checklist
profiles: [checklist]
cases:
  - name: heavy-check-mark
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [✔] T1 One
    expect:
      verdict: done

  - name: no-break-space-in-a-box
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: "- [\u00a0] T1 One\n"
    expect:
      verdict: ready
      task: T1
      diagnostics: ["warning empty-box 1"]

  - name: cross-mark-in-a-box
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [✗] T1 One
    expect:
      verdict: ready
      task: T1
      diagnostics: ["warning unknown-box 1"]

  - name: ballot-box-alone-before-done
    cites: [checklist.stray, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One
        - ☐ Two
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 2"]

  - name: ballot-box-beside-open-work
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [ ] T1 One

        ☐ Two
    expect:
      verdict: ready
      task: T1
      diagnostics: ["warning stray-box 3"]

  - name: no-break-space-after-a-bullet
    cites: [checklist.ignored]
    level: core
    files:
      TODO.md: "- [x] T1 One\n\n-\u00a0[x] Two\n"
    expect:
      verdict: done
      diagnostics: ["warning ignored-box 3"]

  - name: arrow-before-a-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        → [ ] Two
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: emoji-before-a-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        🚧 [ ] Two
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: accented-letter-before-a-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        é [ ] Two
    expect:
      verdict: done

  - name: cyrillic-letter-before-a-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        ж [ ] Two
    expect:
      verdict: done

  - name: ideograph-before-a-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        字 [ ] Two
    expect:
      verdict: done

  - name: en-dash-after-a-label
    cites: [checklist.label]
    level: core
    files:
      TODO.md: |
        - [ ] T001 – Write
    expect:
      verdict: ready
      output: {"task": {"id": "T001", "title": "Write"}}

  - name: en-dash-in-a-legend
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        [ ] – todo

        - [x] T1 One
    expect:
      verdict: done

  - name: em-dash-after-a-label
    cites: [checklist.label]
    level: core
    files:
      TODO.md: |
        - [ ] T001 — Write
    expect:
      verdict: ready
      output: {"task": {"id": "T001", "title": "Write"}}

  - name: em-dash-in-a-legend
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        [ ] — todo

        - [x] T1 One
    expect:
      verdict: done

  - name: letter-after-a-label-is-no-dash
    cites: [checklist.label]
    level: core
    files:
      TODO.md: |
        - [ ] T001 â Write
    expect:
      verdict: ready
      output: {"task": {"title": "â Write"}}

  - name: letters-of-any-script-in-an-id
    cites: [checklist.derived]
    level: core
    files:
      TODO.md: "- [ ] Größe 修复 e\u0301\n"
    expect:
      verdict: ready
      task: "größe-修复-e\u0301-b099"

  - name: byte-order-mark-before-a-box
    cites: [read.encoding]
    level: core
    files:
      TODO.md: "\ufeff- [ ] T1 One\n"
    expect:
      verdict: ready
      task: T1

  - name: replacement-character-as-written
    cites: [read.encoding]
    level: core
    files:
      TODO.md: "- [ ] T1 One \ufffd\n"
    expect:
      verdict: ready
      task: T1

  - name: en-dash-in-a-heading
    cites: [workplan.title]
    level: diagnostics
    profiles: []
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## T1 – Write

        ```task
        id: T1
        status: todo
        ```
    expect:
      verdict: ready
      output: {"task": {"title": "Write"}}

  - name: em-dash-in-a-heading
    cites: [workplan.title]
    level: diagnostics
    profiles: []
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## T1 — Write

        ```task
        id: T1
        status: todo
        ```
    expect:
      verdict: ready
      output: {"task": {"title": "Write"}}

  - name: middle-dot-in-a-heading
    cites: [workplan.title]
    level: diagnostics
    profiles: []
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## T1 · Write

        ```task
        id: T1
        status: todo
        ```
    expect:
      verdict: ready
      output: {"task": {"title": "Write"}}

  - name: wide-letters-in-a-yaml-value
    cites: [read.yaml]
    level: core
    profiles: []
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## T1

        ```task
        id: T1
        status: todo
        title: 修复 é 🚧
        ```
    expect:
      verdict: ready
      output: {"task": {"title": "修复 é 🚧"}}

  - name: no-break-space-in-a-yaml-value
    cites: [doubt.no-break]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## T1\n\n```task\nid: T1\nstatus: todo\ntitle: a\u00a0b\n```\n"
    expect:
      verdict: ready
      output: {"task": {"title": "a\u00a0b"}}

  - name: no-break-space-indents-a-yaml-key
    cites: [doubt.no-break]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\n\u00a0\u00a0depends_on: B\n```\n"
    expect:
      verdict: invalid
      diagnostics: ["error yaml-syntax 9"]

  - name: no-break-space-after-a-yaml-dash
    cites: [doubt.no-break]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\nchecks:\n  -\u00a0npm test\n```\n"
    expect:
      verdict: invalid
      diagnostics: ["error yaml-syntax 10"]

  - name: no-break-space-after-a-yaml-key
    cites: [doubt.no-break]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\nchecks:\n  - run:\u00a0npm test\n```\n"
    expect:
      verdict: invalid
      diagnostics: ["error yaml-syntax 10"]

  - name: no-break-space-in-a-yaml-block
    cites: [doubt.no-break]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\nnote: |\n  \u00a0a\n  b:\u00a0c\n```\n"
    expect:
      verdict: ready
      task: A

  - name: line-separator-in-a-yaml-value
    cites: [read.yaml-corners]
    level: diagnostics
    profiles: []
    format: workplan
    files:
      plan.md: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## T1\n\n```task\nid: T1\nstatus: todo\ntitle: a\u2028b\n```\n"
    expect:
      verdict: ready
      output: {"task": {"title": "a\u2028b"}}

  - name: next-line-in-a-yaml-value
    cites: [read.yaml-corners]
    level: diagnostics
    profiles: []
    format: workplan
    files:
      plan.md: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## T1\n\n```task\nid: T1\nstatus: todo\ntitle: a\u0085b\n```\n"
    expect:
      verdict: ready
      output: {"task": {"title": "a\u0085b"}}

  - name: no-break-space-in-json
    cites: [read.json]
    level: core
    profiles: [stories]
    format: stories
    files:
      prd.json: "[\u00a0{\"title\": \"A\", \"passes\": true}]\n"
    expect:
      verdict: invalid
      diagnostics: ["error json-syntax 1"]

  - name: line-separator-in-added-text
    cites: [change.text]
    level: runtime
    profiles: [stories]
    format: stories
    files:
      prd.json: |
        [{"id": "A", "title": "A", "passes": true}]
    run: ["add", "B", "prd.json", "--description", "a\u2028b"]
    expect:
      contains: {"prd.json": ["a\\u2028b"]}

  - name: composed-and-decomposed-paths
    cites: [lease.hold]
    level: runtime
    profiles: []
    format: workplan
    files:
      plan.md: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n\n## A\n\n```task\nid: A\nstatus: todo\npaths: [é]\n```\n\n## B\n\n```task\nid: B\nstatus: todo\npaths: [e\u0301]\n```\n"
    before:
      - ["start", "A", "--worker", "ann"]
    run: ["next", "--worker", "bob"]
    expect:
      verdict: waiting

  - name: recorded-title-with-its-dash
    cites: [runtime.former-title]
    level: runtime
    files:
      TODO.md: |
        - [ ] T001 — Write
      .loopfile/states/todo-md-5dde4038/t001-bd516a3e.json: |
        {"version": 1, "plan": "TODO.md", "task": "T001", "title": "— Write", "written": "todo", "state": "cancelled", "reason": "moot"}
    expect:
      verdict: done

  - name: recorded-title-of-another-task
    cites: [runtime.former-title]
    level: runtime
    files:
      TODO.md: |
        - [ ] T001 — Test
      .loopfile/states/todo-md-5dde4038/t001-bd516a3e.json: |
        {"version": 1, "plan": "TODO.md", "task": "T001", "title": "— Write", "written": "todo", "state": "cancelled", "reason": "moot"}
    expect:
      verdict: ready
      task: T001
