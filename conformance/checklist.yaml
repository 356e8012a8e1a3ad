format: checklist
profiles: [checklist]
cases:
  - name: mark-x
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [x] T1 One
    expect:
      verdict: done
      task: null

  - name: mark-capital-x
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [X] T1 One
    expect:
      verdict: done
      task: null

  - name: mark-tick
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [✓] T1 One
    expect:
      verdict: done
      task: null

  - name: mark-heavy-tick
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [✔️] T1 One
    expect:
      verdict: done
      task: null

  - name: mark-green-tick
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [✅] T1 One
    expect:
      verdict: done
      task: null

  - name: mark-bang
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [!] T1 One
    expect:
      verdict: blocked
      task: null

  - name: mark-question
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [?] T1 One
    expect:
      verdict: blocked
      task: null

  - name: mark-dash
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [ ] T1 One
        - [-] T2 Two
    expect:
      verdict: ready
      task: T2

  - name: mark-tilde
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [ ] T1 One
        - [~] T2 Two
    expect:
      verdict: ready
      task: T2

  - name: mark-slash
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [ ] T1 One
        - [/] T2 Two
    expect:
      verdict: ready
      task: T2

  - name: mark-arrow
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [ ] T1 One
        - [>] T2 Two
    expect:
      verdict: ready
      task: T2

  - name: empty-box
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [] T1 One
    expect:
      verdict: ready
      task: T1
      diagnostics: [warning empty-box 1]

  - name: unknown-symbol
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [🚧] T1 One
    expect:
      verdict: ready
      task: T1
      diagnostics: [warning unknown-box 1]

  - name: mark-with-a-space
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: |
        - [ x] T1 One
    expect:
      verdict: ready
      task: T1
      diagnostics: [warning unknown-box 1]

  - name: not-boxes
    cites: [checklist.not-boxes]
    level: core
    files:
      TODO.md: |
        - [x] T1 One
        - [P] tag
        - [2026-01-29] date
        - [x](link)
        - [1] note
    expect:
      verdict: done
      task: null
      output: {counts: {total: 1}}

  - name: any-marker
    cites: [checklist.item]
    level: core
    files:
      TODO.md: |
        * [x] T1 a
        + [x] T2 b
        1. [x] T3 c
        2) [ ] T4 d
    expect:
      verdict: ready
      task: T4
      output: {task: {title: d, line: 4}}

  - name: in-a-quote
    cites: [checklist.item]
    level: core
    files:
      TODO.md: |
        > - [ ] T1 One
    expect:
      verdict: ready
      task: T1

  - name: children-first
    cites: [checklist.item]
    level: core
    files:
      TODO.md: |
        - [ ] T1 One
          - plain
            - [ ] T2 Two
    expect:
      verdict: ready
      task: T2

  - name: tab-indented-child
    cites: [checklist.item]
    level: core
    files:
      TODO.md: |
        - [ ] T1 One
        	- [ ] T2 Two
    expect:
      verdict: ready
      task: T2

  - name: open-child
    cites: [model.open-child]
    level: core
    files:
      TODO.md: |
        - [x] T1 One
          - [ ] T2 Two
    expect:
      verdict: ready
      task: T2
      diagnostics: [warning open-child 2]

  - name: code-and-comments
    cites: [checklist.item]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        ```
        - [ ] shown
        ```
        <!--
        - [ ] hidden
        -->
    expect:
      verdict: done
      task: null

  - name: between-two-rules
    cites: [checklist.item]
    level: core
    files:
      TODO.md: |
        ---
        - [ ] T1 One
        ---
        - [x] T2 Two
    expect:
      verdict: ready
      task: T1

  - name: starred
    cites: [checklist.optional]
    level: core
    files:
      TODO.md: |
        - [x] 1. One
        - [ ]* 2. Two
          - [ ] 2.1 Child
    expect:
      verdict: done
      task: null

  - name: optional-section
    cites: [checklist.optional]
    level: core
    files:
      TODO.md: |
        - [x] T1 One
        ## Nice to have:
        ### Later
        - [ ] T2 Two
    expect:
      verdict: done
      task: null

  - name: optional-section-ends
    cites: [checklist.optional]
    level: core
    files:
      TODO.md: |
        ## FUTURE
        - [ ] T1 One
        ## Now
        - [ ] T2 Two
    expect:
      verdict: ready
      task: T2

  - name: heading-that-only-starts-so
    cites: [checklist.optional]
    level: core
    files:
      TODO.md: |
        - [x] T1 One
        ## Optional parameters
        - [ ] T2 Two
    expect:
      verdict: ready
      task: T2

  - name: label-spec-kit
    cites: [checklist.label]
    level: core
    files:
      TODO.md: |
        - [ ] T001 [P] Set up
    expect:
      verdict: ready
      task: T001

  - name: label-numbered
    cites: [checklist.label]
    level: core
    files:
      TODO.md: |
        - [ ] 1.2 Set up
    expect:
      verdict: ready
      task: "1.2"

  - name: label-with-a-dot
    cites: [checklist.label]
    level: core
    files:
      TODO.md: |
        - [ ] 3. Set up
    expect:
      verdict: ready
      task: "3"

  - name: label-bold
    cites: [checklist.label]
    level: core
    files:
      TODO.md: |
        - [ ] **US-3**: Set up
    expect:
      verdict: ready
      task: US-3

  - name: derived-id
    cites: [checklist.derived]
    level: core
    files:
      TODO.md: |
        - [ ] Write the `parse`  function for all inputs
    expect:
      verdict: ready
      task: write-the-parse-function-for-7c57

  - name: bare-number-is-no-label
    cites: [checklist.label, checklist.derived]
    level: core
    files:
      TODO.md: |
        - [ ] 3 retries
    expect:
      verdict: ready
      task: 3-retries-10c5

  - name: derived-id-in-another-script
    cites: [checklist.derived]
    level: core
    files:
      TODO.md: |
        - [ ] Написать тесты
    expect:
      verdict: ready
      task: написать-тесты-4a4b

  - name: derived-id-without-letters
    cites: [checklist.derived]
    level: core
    files:
      TODO.md: |
        - [ ] 🚀
    expect:
      verdict: ready
      task: 4b32

  - name: repeated-text
    cites: [read.repeated-ids]
    level: core
    files:
      TODO.md: |
        - [x] Test
        - [ ] Test
    expect:
      verdict: ready
      task: test-2ffc~2

  - name: hidden-by-an-open-fence
    cites: [checklist.hidden]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        ```sh
        - [ ] T2 Two
    expect:
      verdict: invalid
      task: null
      diagnostics: [error hidden-task 3]

  - name: hidden-by-an-open-comment
    cites: [checklist.hidden]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        <!-- later
        - [ ] T2 Two
    expect:
      verdict: invalid
      task: null
      diagnostics: [error hidden-task 3]

  - name: box-without-a-space-before-it
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [ ] T1 One

        -[ ] T2 Two
    expect:
      verdict: ready
      task: T1
      diagnostics: [warning stray-box 3]

  - name: stray-box-holds-done
    cites: [checklist.stray, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        [ ] T2 Two
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 3]

  - name: stray-box-in-bold
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - **[ ] b**
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 3]

  - name: stray-box-after-a-label
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - **T2** [ ] b
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 3]

  - name: stray-box-after-a-number
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        1.1 [ ] b
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 3]

  - name: stray-box-after-a-sign
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - 🔴 [ ] b
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 3]

  - name: stray-box-in-a-heading
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        ### [ ] b
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 3]

  - name: stray-box-after-no-break-spaces
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

          - [ ] b
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 3]

  - name: stray-box-in-progress
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        -[~] b
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 3]

  - name: stray-box-cut-off
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - [
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 3]

  - name: done-box-after-a-no-break-space
    cites: [checklist.ignored]
    level: core
    files:
      TODO.md: |
        - [x] T1 One
        - [ ] T2 Two
    expect:
      verdict: ready
      task: T2
      diagnostics: [warning ignored-box 1]

  - name: word-in-a-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One
        - [WIP] Two
    expect:
      verdict: invalid
      task: null
      diagnostics: [error stray-box 2]

  - name: legend
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        [ ] = todo, [x] = done
        [-] in progress
    expect:
      verdict: done
      task: null

  - name: stray-box-in-an-optional-section
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One
        ## Optional
        ### [ ] Later
    expect:
      verdict: done
      task: null

  - name: label-that-is-a-word
    cites: [checklist.label]
    level: core
    files:
      TODO.md: |
        - [ ] S3 upload
    expect:
      verdict: ready
      task: S3
      output: {task: {title: S3 upload}}

  - name: boxes-in-prose
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        Legend: [ ] is open.

        - `[ ]` open
        - [x] T1 Return string[]
    expect:
      verdict: done
      task: null

  - name: heading-in-a-quote
    cites: [checklist.optional]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        > ## Optional

        - [ ] T2 Two
    expect:
      verdict: ready
      task: T2

  - name: box-in-a-table
    cites: [checklist.ignored]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        | a | b |
        |---|---|
        | [ ] | c |
    expect:
      verdict: invalid
      task: null
      diagnostics: [error ignored-box 5]

  - name: box-in-indented-code
    cites: [checklist.ignored]
    level: core
    files:
      TODO.md: |
        Text

            - [ ] shown

        - [x] T1 One
    expect:
      verdict: invalid
      task: null
      diagnostics: [error ignored-box 3]

  - name: no-boxes
    cites: [model.no-tasks]
    level: core
    files:
      TODO.md: |
        # Nothing
    expect:
      verdict: invalid
      task: null
      diagnostics: [error no-tasks 1]

  - name: too-many-tasks
    cites: [read.limits]
    level: diagnostics
    optional: true
    files:
      TODO.md:
        head: ""
        repeat: |
          - [x] a
        times: 200001
        tail: ""
    expect:
      verdict: invalid
      task: null
      diagnostics: [error limit-exceeded 1]

  - name: task-like-a-legend
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        -[ ] Review #12
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: task-with-a-status-word
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        -[ ] Open `config.js`
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: escaped-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - \[ \] Fix it
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: full-width-brackets
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: "- [x] T1 One\n\n- ［\u3000］ 修复端口\n"
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: box-after-a-label
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - Task 3: [ ] fix it
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: half-a-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - [ Fix it
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: box-at-the-end
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - Fix it [ ]
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: full-width-space-in-a-box
    cites: [checklist.marks]
    level: core
    files:
      TODO.md: "- [x] T1 One\n\n- [\u3000] T2 修复端口\n"
    expect:
      verdict: ready
      task: T2
      diagnostics: ["warning empty-box 3"]

  - name: legend-in-a-table
    cites: [checklist.ignored]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        | Box | Meaning |
        |---|---|
        | [ ] | Not started |
    expect:
      verdict: done

  - name: fences-shifted-by-a-lost-end
    cites: [checklist.hidden]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        ```sh
        npm test

        - [ ] Fix it

        ```
        foo
        ```
    expect:
      verdict: invalid
      diagnostics: ["error hidden-task 6", "error cut-off 10"]

  - name: repeated-label
    cites: [checklist.repeats]
    level: core
    files:
      TODO.md: |
        - [x] T003 One
        - [ ] T003 Two
        - [ ] Test
        - [ ] Test
        - [ ] S3 upload
        - [ ] S3 download
    expect:
      verdict: ready
      task: "T003~2"
      diagnostics: ["warning duplicate-id 2"]

  - name: conductor-claim
    cites: [checklist.conductor]
    level: runtime
    files:
      conductor/tracks/a/plan.md: |
        - [ ] T1 One
    run: ["next", "--claim", "conductor/tracks/a/plan.md"]
    expect:
      verdict: ready
      files: {"conductor/tracks/a/plan.md": "- [~] T1 One\n"}

  - name: conductor-claim-by-content
    cites: [checklist.conductor]
    level: runtime
    files:
      plan.md: |
        - [ ] Task: One
    run: ["next", "--claim"]
    expect:
      verdict: ready
      files: {"plan.md": "- [~] Task: One\n"}

  - name: notes-are-skipped-on-request
    cites: [cli.validate]
    level: diagnostics
    files:
      specs/1/plan.md: |
        # Plan

        - [x] Gate

        ## Phase 2
      docs/plan.md: |
        Prose.
    run: ["validate", "--skip-notes", "specs/1/plan.md", "docs/plan.md"]
    expect:
      exit: 0

  - name: broken-plan-is-no-note
    cites: [cli.validate]
    level: diagnostics
    files:
      specs/1/plan.md: |
        ---
        id: a
        title: b
    run: ["validate", "--skip-notes", "specs/1/plan.md"]
    expect:
      exit: 1

  - name: archived-when-finished
    cites: [guard.archive]
    level: runtime
    base:
      openspec/changes/add-x/tasks.md: |
        - [x] 1.1 One
        - [ ] 1.2 Two
    files:
      openspec/changes/archive/2026-01-02-add-x/tasks.md: |
        - [x] 1.1 One
        - [x] 1.2 Two
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: []

  - name: archived-while-open
    cites: [guard.archive]
    level: runtime
    base:
      openspec/changes/add-x/tasks.md: |
        - [ ] 1.1 One
    files:
      openspec/changes/archive/2026-01-02-add-x/tasks.md: |
        - [ ] 1.1 One
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: archived-without-a-task
    cites: [guard.archive]
    level: runtime
    base:
      openspec/changes/add-x/tasks.md: |
        - [x] 1.1 One
        - [ ] 1.2 Two
    files:
      openspec/changes/archive/2026-01-02-add-x/tasks.md: |
        - [x] 1.1 One
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 1
      diagnostics: ["error weakened 1"]

  - name: openspec-has-no-optional-box
    cites: [checklist.openspec]
    level: core
    profiles: [checklist, discovery]
    files:
      openspec/changes/a/tasks.md: |
        - [x] 1.1 One
        - [ ]* 1.2 Two
    run: ["next"]
    expect:
      verdict: ready
      task: "1.2"

  - name: openspec-change-by-its-proposal
    cites: [checklist.openspec]
    level: core
    profiles: [checklist, discovery]
    files:
      a/tasks.md: |
        - [x] 1.1 One

        ## Optional

        - [ ] 2.1 Two
      a/proposal.md: |
        ## Why
    run: ["next", "a"]
    expect:
      verdict: ready
      task: "2.1"

  - name: openspec-change-without-tasks
    cites: [checklist.openspec]
    level: core
    profiles: [checklist, discovery]
    files:
      openspec/changes/a/tasks.md: |
        - [x] 1.1 One
      openspec/changes/b/.openspec.yaml: |
        schema: spec-driven
    run: ["next"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: openspec-changes-are-named
    cites: [checklist.openspec]
    level: core
    profiles: [checklist, discovery]
    files:
      openspec/changes/a/tasks.md: |
        - [x] 1.1 One
      openspec/changes/b/proposal.md: |
        ## Why
    run: ["next", "openspec/changes"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: openspec-one-change-is-named
    cites: [checklist.openspec]
    level: core
    profiles: [checklist, discovery]
    files:
      openspec/changes/a/tasks.md: |
        - [x] 1.1 One
      openspec/changes/b/proposal.md: |
        ## Why
    run: ["next", "openspec/changes/a"]
    expect:
      verdict: done

  - name: openspec-archived-or-dismissed-change
    cites: [checklist.openspec]
    level: core
    profiles: [checklist, discovery]
    files:
      openspec/changes/a/tasks.md: |
        - [x] 1.1 One
      openspec/changes/archive/2026-01-01-b/proposal.md: |
        ## Why
      openspec/changes/c/proposal.md: |
        <!-- loopfile: ignore-file -->
    run: ["next"]
    expect:
      verdict: done

  - name: counterpart-without-a-box
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        ## Server
        ### Phase 1: Setup
        - [x] Make the folder

        ## Client
        ### Phase 1: Setup

        Make the app's folder.
    expect:
      verdict: invalid
      diagnostics: [error unread-section 6]

  - name: wrapped-code-is-no-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 Add `Rank(ctx,
          []Candidate)`
    expect:
      verdict: done

  - name: open-comment-over-an-open-box
    cites: [checklist.hidden]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        <!-- note
        - [ ] T2 Two
        <!-- another -->
    expect:
      verdict: invalid
      diagnostics: [error hidden-task 3]

  - name: open-box-in-a-fence-above-an-unclosed-one
    cites: [checklist.hidden]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        ```
        - [ ] T2 Two
        ```

        > ```
        > make

        ---
    expect:
      verdict: invalid
      diagnostics: [error hidden-task 4]

  - name: link-is-no-open-box
    cites: [checklist.not-boxes]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - [a](https://example.com)
    expect:
      verdict: done

  - name: link-definition-is-no-open-box
    cites: [checklist.not-boxes]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - [a]: https://example.com
    expect:
      verdict: done

  - name: named-openspec-change
    cites: [checklist.openspec]
    level: core
    files:
      openspec/changes/a/tasks.md: |
        - [x] 1.1 One

        ## Optional

        - [ ] 2.1 Two
    expect:
      verdict: ready
      task: "2.1"

  - name: named-tasks-beside-a-proposal
    cites: [checklist.openspec]
    level: core
    files:
      a/tasks.md: |
        - [x] 1.1 One

        ## Optional

        - [ ] 2.1 Two
      a/proposal.md: |
        ## Why
    expect:
      verdict: ready
      task: "2.1"

  - name: closed-item-of-a-series
    cites: [checklist.series]
    level: core
    files:
      TODO.md: |
        - Fase 1
          - [x] T1 Uno
        - Fase 2 (done)
    expect:
      verdict: done

  - name: series-that-is-out-of-scope
    cites: [checklist.series]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        ## Out of scope

        - Fase 1
          - [x] T2 Dos
        - Fase 2
    expect:
      verdict: done

  - name: plan-beside-a-usual-place
    cites: [read.beside-place]
    level: core
    profiles: [checklist, discovery]
    files:
      specs/a/tasks.md: |
        - [x] T1 One
      specs/auth/b/tasks.md: |
        - [ ] T2 Two
    run: [next]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 1]

  - name: reviews-beside-a-usual-place
    cites: [read.beside-place]
    level: core
    profiles: [checklist, discovery]
    files:
      specs/a/tasks.md: |
        - [x] T1 One
      specs/a/checklists/ux.md: |
        - [ ] Is it clear?
      specs/a/spec.md: |
        - [ ] Reviewed
    run: [next]
    expect:
      verdict: done

  - name: change-without-tasks-beside-the-archive
    cites: [checklist.openspec]
    level: core
    profiles: [checklist, discovery]
    files:
      openspec/changes/archive/2026-01-01-a/tasks.md: |
        - [x] 1.1 One
      openspec/changes/b/proposal.md: |
        ## Why
    run: [next, openspec/changes]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 1]

  - name: wrapped-code-with-an-empty-list
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 Set `depends =
          []; }` in the overlay
    expect:
      verdict: done
