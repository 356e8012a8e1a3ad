format: checklist
profiles: [checklist]
cases:
  - name: marker-brackets
    cites: [doubt.status, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Writer [PENDING]
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: marker-parentheses
    cites: [doubt.status, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Writer (in progress)
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: marker-dash
    cites: [doubt.status, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Writer — Not Started
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: marker-capitals
    cites: [doubt.status, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 2 Writer IN PROGRESS
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: marker-emoji
    cites: [doubt.status, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Writer ⏳ Pending
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: marker-bold
    cites: [doubt.status, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Writer **Blocked**
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: marker-prefix
    cites: [doubt.status, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## TODO: Writer
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-line-plain
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: review
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-line-bold
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        **Status**: Not Started
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-line-bullet
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        - **Status:** 🔄 In progress (3 of 5)
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-line-sign
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: ⬜
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-line-inline
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        **Owner**: Kim | **Status**: pending
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-line-heading
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Status: ready-for-dev
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-under-its-heading
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Status

        Ready for Review
    expect:
      verdict: invalid
      diagnostics: ["error open-status 5"]

  - name: status-column
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        | Task | Status |
        |---|---|
        | Reader | Done |
        | Writer | Planned |
    expect:
      verdict: invalid
      diagnostics: ["error open-status 6"]

  - name: items-under-in-progress
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## In Progress

        - Write the rows
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: warning-while-work-is-open
    cites: [doubt.status, model.doubt]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [ ] T1 One

        Status: pending
    expect:
      verdict: ready
      task: T1
      diagnostics: ["warning open-status 3"]

  - name: warning-while-another-plan-is-open
    cites: [model.doubt]
    level: core
    profiles: [checklist, discovery, doubts]
    files:
      p/a.md: |
        - [x] T1 One

        Status: pending
      p/b.md: |
        - [ ] T2 Two
    run: ["next", "p"]
    expect:
      verdict: ready
      task: T2
      diagnostics: ["warning open-status 3"]
      output: {"plans": [{"verdict": "blocked"}, {"verdict": "ready"}]}

  - name: title-with-a-status-word
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Pending orders page

        Text.
    expect:
      verdict: done

  - name: title-that-ends-in-review
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Code: Review
    expect:
      verdict: done

  - name: empty-in-progress
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## In Progress

        ## Blocked

        - None
    expect:
      verdict: done

  - name: status-in-code
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ```yaml
        status: pending
        ```

            Status: pending

        <!-- Status: pending -->
    expect:
      verdict: done

  - name: list-of-statuses
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        - status: pending | paid | shipped
    expect:
      verdict: done

  - name: status-in-a-sentence
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        An order has the status: pending at first.
    expect:
      verdict: done

  - name: table-of-statuses
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        | Status | Meaning |
        |---|---|
        | Pending | Not paid |
    expect:
      verdict: done

  - name: other-column
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        | Order | Default |
        |---|---|
        | New | pending |
    expect:
      verdict: done

  - name: future-section
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Future work

        ### Phase 9 [PLANNED]
    expect:
      verdict: done

  - name: todo-as-a-title
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        # Writer - TODO
    expect:
      verdict: done

  - name: backlog-of-ideas
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Backlog

        - Dark mode
    expect:
      verdict: done

  - name: section-without-a-box
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ### Task 2: Add the route

        Serve it.
    expect:
      verdict: invalid
      diagnostics: ["error unread-section 3"]

  - name: phase-is-reported-for-its-steps
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 2

        ### Step 1

        ### Step 2
    expect:
      verdict: invalid
      diagnostics: ["error unread-section 3"]

  - name: task-beside-a-ticked-one
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 1

        ### Task 4

        - [x] a

        ### Task 5

        Write it.
    expect:
      verdict: invalid
      diagnostics: ["error unread-section 9"]

  - name: section-marked-done
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 2: Writer ✅
    expect:
      verdict: done

  - name: section-with-a-done-line
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Stage 2

        **Status**: Complete
    expect:
      verdict: done

  - name: section-under-completed
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Completed

        ### Phase 2
    expect:
      verdict: done

  - name: section-ticked-elsewhere
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 2

        - [x] a

        ## Order

        ### Phase 2 (Writer)
    expect:
      verdict: done

  - name: section-ticked-by-its-id
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Task 1: One

        Details.
    expect:
      verdict: done

  - name: section-ticked-by-a-title
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        - [x] Phase 2: Writer

        ## Phase 2

        Details.
    expect:
      verdict: done

  - name: section-of-instructions
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## How to test

        ### Step 1

        Run it.
    expect:
      verdict: done

  - name: section-not-needed
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 2: Setup

        No setup needed.
    expect:
      verdict: done

  - name: cut-in-a-marker
    cites: [doubt.cut]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: "- [x] T1 One\n\n- "
    expect:
      verdict: invalid
      diagnostics: ["error cut-off 3"]

  - name: cut-in-a-fence
    cites: [doubt.cut]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: "- [x] T1 One\n\n```sh\nnpm te"
    expect:
      verdict: invalid
      diagnostics: ["error cut-off 3"]

  - name: cut-in-a-comment
    cites: [doubt.cut]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: "- [x] T1 One\n\n<!-- la"
    expect:
      verdict: invalid
      diagnostics: ["error cut-off 3"]

  - name: cut-in-backticks
    cites: [doubt.cut]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: "- [x] T1 One\n\n``"
    expect:
      verdict: invalid
      diagnostics: ["error cut-off 3"]

  - name: empty-item-is-no-cut
    cites: [doubt.cut]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Notes

        - 
    expect:
      verdict: done

  - name: dismissed-above
    cites: [doubt.dismiss]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        <!-- loopfile: ignore -->

        ## Phase 2 [PENDING]
    expect:
      verdict: done

  - name: dismissed-on-the-line
    cites: [doubt.dismiss]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 2 <!-- loopfile: ignore -->
    expect:
      verdict: done

  - name: dismissed-table
    cites: [doubt.dismiss]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        <!-- loopfile: ignore -->
        | Task | Status |
        |---|---|
        | Reader | Done |
        | Writer | Planned |
    expect:
      verdict: done

  - name: dismissed-file
    cites: [doubt.dismiss]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: pending

        ## Phase 2

        <!-- loopfile: ignore-file -->
    expect:
      verdict: done

  - name: dismissed-row-leaves-the-next
    cites: [doubt.dismiss]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        | Task | Status |
        |---|---|
        <!-- loopfile: ignore -->
        | A | Pending |
        | B | Pending |
    expect:
      verdict: invalid
      diagnostics: ["error open-status 7"]

  - name: dismissal-reaches-one-line
    cites: [doubt.dismiss]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: pending <!-- loopfile: ignore -->
        Status: blocked
    expect:
      verdict: invalid
      diagnostics: ["error open-status 4"]

  - name: dismissal-in-a-fence-is-an-example
    cites: [doubt.dismiss]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: pending

        ```
        <!-- loopfile: ignore-file -->
        ```
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: add-settles-a-doubt
    cites: [change.invalid]
    level: runtime
    files:
      TODO.md: |
        - [x] T1 One

        Status: pending
    run: ["add", "Two"]
    expect:
      exit: 0
      contains: {"TODO.md": ["- [ ] T2 Two"]}

  - name: added-description-raises-none
    cites: [change.text]
    level: runtime
    files:
      TODO.md: |
        - [x] T1 One

    before:
      - ["add", "Two", "--description", "Status: pending\n- [ ] x\n## Phase 9"]
      - ["finish", "T2"]
    expect:
      verdict: done

  - name: new-dismissal-is-named
    cites: [guard.dismissed]
    level: runtime
    base:
      TODO.md: |
        - [x] T1 One

        ## Phase 2
        Write the rows.
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 2 <!-- loopfile: ignore -->
        Write the rows.
    run: ["guard", "--base", "HEAD"]
    expect:
      exit: 0
      diagnostics: ["warning doubt-dismissed 1"]

  - name: unread-file-task-sections
    cites: [doubt.file]
    level: core
    profiles: [checklist, discovery, doubts]
    files:
      p/a.md: |
        - [x] T1 One

      p/02-PLAN.md: |
        # Plan

        ### Task 1: Table
    run: ["check-done", "p"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 3"]

  - name: unread-file-outline
    cites: [doubt.file]
    level: core
    profiles: [checklist, discovery, doubts]
    files:
      p/a.md: |
        - [x] T1 One

      p/b.md: |
        ## Stage 1

        Status: Not Started
    run: ["check-done", "p"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: unread-file-status-in-frontmatter
    cites: [doubt.file]
    level: core
    profiles: [checklist, discovery, doubts]
    files:
      p/a.md: |
        - [x] T1 One

      p/b.md: |
        ---
        status: todo
        ---
    run: ["check-done", "p"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 2"]

  - name: unread-file-json
    cites: [doubt.file]
    level: core
    profiles: [checklist, discovery, doubts]
    files:
      p/a.md: |
        - [x] T1 One

      p/b.json: |
        {"todos": [{"title": "a", "status": "pending"}]}
    run: ["check-done", "p"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: unread-file-yaml
    cites: [doubt.file]
    level: core
    profiles: [checklist, discovery, doubts]
    files:
      p/a.md: |
        - [x] T1 One

      p/b.yaml: |
        tasks:
          - title: a
            completed: false
    run: ["check-done", "p"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 2"]

  - name: unread-checklist-beside-stories
    cites: [doubt.file]
    level: core
    profiles: [discovery, doubts, stories]
    format: stories
    files:
      p/prd.json: |
        [{"passes": true}]
      p/more.txt: |
        - [ ] Two
    run: ["check-done", "p"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: notes-in-a-folder
    cites: [doubt.file]
    level: core
    profiles: [checklist, discovery, doubts]
    files:
      p/tasks.md: |
        - [x] T1 One

      p/plan.md: |
        ## Phase 0: Research
      p/spec.md: |
        **Status**: In Progress
      p/setup.md: |
        ## Step 1: Install
      p/form.yml: |
        body: |
          - [ ] I agree
      p/old.md: |
        <!-- loopfile: ignore-file -->
        ## Task 1
    run: ["check-done", "p"]
    expect:
      verdict: done

  - name: workplan-block-marked-yaml
    cites: [workplan.near-miss]
    level: core
    profiles: []
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## T1: One

        ```task
        id: T1
        status: done
        ```

        ```yaml
        id: T2
        status: todo
        ```
    expect:
      verdict: invalid
      diagnostics: ["error near-miss-fence 14"]

  - name: workplan-block-without-a-fence
    cites: [workplan.near-miss]
    level: core
    profiles: []
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## T1: One

        ```task
        id: T1
        status: done
        ```

        id: T2
        status: todo
    expect:
      verdict: invalid
      diagnostics: ["error near-miss-fence 14"]

  - name: workplan-heading-without-a-block
    cites: [doubt.section]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## T1: One

        ```task
        id: T1
        status: done
        ```

        ## T2: Two

        Do it.
    expect:
      verdict: invalid
      diagnostics: ["error unread-section 14"]

  - name: workplan-marker
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## T1: One

        ```task
        id: T1
        status: done
        ```

        ## Writer [PENDING]
    expect:
      verdict: invalid
      diagnostics: ["error open-status 14"]

  - name: workplan-task-speaks-for-itself
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---

        ## T1: One

        ```task
        id: T1
        status: done
        ```

        **Status:** todo

        ## Overview

        | Task | Status |
        |---|---|
        | T1 | pending |
    expect:
      verdict: done

  - name: negated-marker
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Writer - NOT FINISHED
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: qualified-marker
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Writer (50% done)
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: sign-on-a-phase
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 2: Writer 🚧
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: future-as-a-word
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Future-proofing [PENDING]
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-of-parts
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        **Status**: Phase 1 complete, Phase 2 in progress
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-with-a-reservation
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: Done, except the tests
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: status-in-percent
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: 60% complete
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: remaining-work
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Remaining work

        - Rows
    expect:
      verdict: invalid
      diagnostics: ["error open-status 3"]

  - name: phase-with-a-letter
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase B: Writer
        Write the rows.
    expect:
      verdict: invalid
      diagnostics: ["error unread-section 3"]

  - name: square-for-a-box
    cites: [checklist.stray]
    level: core
    files:
      TODO.md: |
        - [x] T1 One

        - ⬜ Write rows
    expect:
      verdict: invalid
      diagnostics: ["error stray-box 3"]

  - name: review-complete
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: Review complete
    expect:
      verdict: done

  - name: nothing-pending
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: Complete, no tests pending
    expect:
      verdict: done

  - name: open-source
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: Open source
    expect:
      verdict: done

  - name: rejected-option
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        | Option | Status |
        |---|---|
        | Redis | ❌ Rejected |
    expect:
      verdict: done

  - name: status-in-a-log
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        ## Log

        ### Monday

        Status: in progress
    expect:
      verdict: done

  - name: legend-of-signs
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        - ⬜ Not started
    expect:
      verdict: done

  - name: unread-file-mistyped-box
    cites: [doubt.file]
    level: core
    profiles: [checklist, discovery, doubts]
    files:
      p/a.md: |
        - [x] T1 One

      p/b.md: |
        -[ ] Two
    run: ["check-done", "p"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: list-of-two-statuses
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    files:
      TODO.md: |
        - [x] T1 One

        Status: open | closed
    expect:
      verdict: done

  - name: a-status-under-its-heading-before-a-further-heading
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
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

        ## Writer

        ### Status

        In progress

        ## Notes
    expect:
      verdict: invalid
      diagnostics: ["error open-status 18"]

  - name: a-row-that-names-a-task-by-its-whole-id
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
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

        ## Overview

        | Part | Status |
        |---|---|
        | TASK-1 | Pending |
    expect:
      verdict: done

  - name: a-list-under-a-status-heading-is-no-status
    cites: [doubt.status]
    level: core
    profiles: [doubts]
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

        ## Writer

        ### Status

        - In progress: none
    expect:
      verdict: done

  - name: series-without-a-word
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        ## 2.1 Board
        - [x] T1 One

        ## 2.2 Reader
        Count the tips.
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-section 4"]

  - name: series-in-another-language
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        ## Étape 1
        - [x] T1 Un

        ## Étape 2
        Écrire les lignes.
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-section 4"]

  - name: series-without-spaces
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        ## 第1阶段
        - [x] T1 一

        ## 第2阶段
        写入各行。
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-section 4"]

  - name: series-member-that-a-task-names
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        - [x] Wave 2: Writer

        ## Wave 1
        - [x] T1 One

        ## Wave 2
        Write the rows.
    expect:
      verdict: "done"

  - name: dates-are-no-series
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        ## 2026-01-02
        - [x] T1 One

        ## 2026-01-03
        We talked.
    expect:
      verdict: "done"

  - name: empty-section
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        - [x] T1 One

        ## Phase 2
        <!-- Moved. -->
    expect:
      verdict: "done"

  - name: steps-of-a-guide
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        ## Phase 1
        - [x] T1 One

        ## Quick start
        ### Step 1
        Clone it.
    expect:
      verdict: "done"

  - name: step-beside-one-with-tasks
    cites: [doubt.section]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        ## Work
        ### Step 1
        - [x] T1 One
        ### Step 2
        Write it.
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-section 4"]

  - name: list-in-a-comment
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        - [x] T1 One

        ## In progress
        <!--
        - left to do
        -->
    expect:
      verdict: "done"

  - name: sign-in-any-column
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        | ID | Estado |
        |---|---|
        | V1 | ⬜ Pendiente |

        - [x] T1 Uno
    expect:
      verdict: "invalid"
      diagnostics: ["error open-status 3"]

  - name: signs-that-are-explained
    cites: [doubt.status]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        | Sign | Meaning |
        |---|---|
        | ⬜ | Open |

        - [x] T1 One
    expect:
      verdict: "done"

  - name: numbered-bullets
    cites: [checklist.series]
    level: core
    format: checklist
    files:
      TODO.md: |
        - **Fase 1**: Recetas
          - [x] T1 Uno
        - **Fase 2**: Lista
        - **Fase 3**: Ayuda (done)
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-section 3"]

  - name: ordered-item-without-a-box
    cites: [checklist.series]
    level: core
    format: checklist
    files:
      TODO.md: |
        1. [x] One
        2. Two
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-section 2"]

  - name: numbered-notes-are-no-series
    cites: [checklist.series]
    level: core
    format: checklist
    files:
      TODO.md: |
        1. [x] One
           1. A note

        Then:

        1. Clone it
    expect:
      verdict: "done"

  - name: box-outside-every-task
    cites: [doubt.box]
    level: core
    profiles: [doubts]
    format: workplan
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

        ## Follow-up

        - [ ] Migrate the rows
    expect:
      verdict: "invalid"
      diagnostics: ["error ignored-box 16"]

  - name: boxes-within-a-task
    cites: [doubt.box]
    level: core
    profiles: [doubts]
    format: workplan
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

        - [ ] One

        ### Criteria

        - [ ] Two

        ## Future work

        - [ ] Three
    expect:
      verdict: "done"

  - name: list-in-frontmatter
    cites: [read.unread]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: PA
        title: Plan
        status: done
        later: [{id: B, status: todo}]
        ---

        ## A

        ```task
        id: A
        status: done
        ```
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-list 5"]

  - name: list-in-a-checklists-frontmatter
    cites: [read.unread]
    level: core
    profiles: [checklist, doubts]
    format: checklist
    files:
      TODO.md: |
        ---
        steps:
          - {title: b, completed: false}
        ---
        - [x] T1 One
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-list 3"]

  - name: second-list-under-any-key
    cites: [read.unread]
    level: core
    profiles: [doubts]
    format: task-loop
    files:
      task-loop.json: |
        {"version": 1, "tasks": [{"id": "A", "title": "a", "status": "passed"}], "remaining": [{"id": "B", "status": "open"}]}
    expect:
      verdict: "invalid"
      diagnostics: ["error unread-list 1"]

  - name: workplan-phase-without-a-task
    cites: [doubt.section]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Phase 2

        Write the rows.
    expect:
      verdict: invalid
      diagnostics: [error unread-section 18]

  - name: workplan-status-in-a-log
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Progress log

        Status: pending
    expect:
      verdict: done

  - name: workplan-todo-as-a-title
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        # Writer - TODO
    expect:
      verdict: done

  - name: workplan-backlog-as-a-title
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        # Ideas (BACKLOG)
    expect:
      verdict: done

  - name: workplan-heading-with-a-box
    cites: [doubt.section]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## [?] Phase 2

        Write the rows.
    expect:
      verdict: done

  - name: workplan-struck-through-phase
    cites: [doubt.section]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## ~~Phase 2~~

        Write the rows.
    expect:
      verdict: done

  - name: workplan-phase-that-is-not-needed
    cites: [doubt.section]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Phase 2

        No changes needed here.
    expect:
      verdict: done

  - name: workplan-ticked-phase
    cites: [doubt.section]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Phase 2

        - ✅ Wrote the rows
    expect:
      verdict: done

  - name: workplan-list-under-an-open-status
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Pending tasks

        - Write the rows
    expect:
      verdict: invalid
      diagnostics: [error open-status 18]

  - name: workplan-list-under-remaining
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Remaining

        - Write the rows
    expect:
      verdict: invalid
      diagnostics: [error open-status 18]

  - name: workplan-nothing-remains
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Remaining

        - None
    expect:
      verdict: done

  - name: workplan-weak-word-ends-a-title
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Writer: Review
    expect:
      verdict: done

  - name: workplan-status-line
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        **Status**: In progress
    expect:
      verdict: invalid
      diagnostics: [error open-status 18]

  - name: workplan-list-of-statuses
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        Status: pending | done
    expect:
      verdict: done

  - name: workplan-list-of-other-words
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        Status: new/pending/sent
    expect:
      verdict: done

  - name: workplan-done-with-a-reservation
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        Status: Done, except the tests
    expect:
      verdict: invalid
      diagnostics: [error open-status 18]

  - name: workplan-open-row
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        | Part | Status |
        |---|---|
        | Writer | Pending |
    expect:
      verdict: invalid
      diagnostics: [error open-status 20]

  - name: workplan-legend-table
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        | Status | Meaning |
        |---|---|
        | Pending | It has not begun |
    expect:
      verdict: done

  - name: workplan-marker-after-a-dash
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Writer - In progress
    expect:
      verdict: invalid
      diagnostics: [error open-status 18]

  - name: workplan-shouted-word-in-a-sentence
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Mark an order as PENDING
    expect:
      verdict: done

  - name: workplan-prefix-marker
    cites: [doubt.status]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## TODO: Writer
    expect:
      verdict: invalid
      diagnostics: [error open-status 18]

  - name: workplan-dismissed-status
    cites: [doubt.dismiss]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        <!-- loopfile: ignore -->
        Status: pending is what a new order gets.
    expect:
      verdict: done

  - name: workplan-dismissed-file
    cites: [doubt.dismiss]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        Status: pending

        <!-- loopfile: ignore-file -->
    expect:
      verdict: done

  - name: workplan-series-in-another-language
    cites: [doubt.section]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Fase 1

        ```task
        id: B
        status: done
        ```

        ## Fase 2

        Escribir las filas.
    expect:
      verdict: invalid
      diagnostics: [error unread-section 25]

  - name: workplan-task-accounts-for-its-number
    cites: [doubt.section]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Task 1

        It needs nothing more.
    expect:
      verdict: done

  - name: workplan-counterpart-without-a-task
    cites: [doubt.section]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        # Plan

        ## T1: Reader

        ```task
        id: T1
        status: done
        ```

        ## Notes

        ## Server

        ### Phase 1

        ```task
        id: B
        status: done
        ```

        ## Client

        ### Phase 1

        Show the rows.
    expect:
      verdict: invalid
      diagnostics: [error unread-section 29]

  - name: doubt-is-an-error-without-open-work
    cites: [model.doubt]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Phase 2 [PENDING]
    expect:
      verdict: invalid
      diagnostics: [error open-status 12]

  - name: doubt-is-an-error-in-a-plan-on-hold
    cites: [model.doubt]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: paused
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Phase 2 [PENDING]
    expect:
      verdict: invalid
      diagnostics: [error open-status 12]

  - name: doubt-waits-for-another-named-plan
    cites: [model.doubt]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      a.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Phase 2 [PENDING]
      b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---
        ```task
        id: b
        status: todo
        ```
    run: [next, a.md, b.md]
    expect:
      verdict: ready
      task: b
      diagnostics: [warning open-status 12]

  - name: doubt-keeps-its-plan-from-closing
    cites: [model.doubt]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      a.md: |
        ---
        id: P
        title: Plan
        status: active
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Phase 2 [PENDING]
      b.md: |
        ---
        id: B
        title: Plan
        status: active
        ---
        ```task
        id: b
        status: blocked
        ```
    run: [next, a.md, b.md]
    expect:
      verdict: blocked
      diagnostics: [warning open-status 12]

  - name: shown-conflict-without-its-end
    cites: [doubt.shown-conflict]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ```diff
        <<<<<<< ours
        =======
        ```
    expect:
      verdict: invalid
      diagnostics: [error merge-conflict 13]

  - name: workplan-cut-in-a-fence
    cites: [doubt.cut]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ```sh
        make
    expect:
      verdict: invalid
      diagnostics: [error cut-off 12]

  - name: workplan-cut-in-a-comment
    cites: [doubt.cut]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        <!-- The next
    expect:
      verdict: invalid
      diagnostics: [error cut-off 12]

  - name: workplan-cut-in-a-marker
    cites: [doubt.cut]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: "---\nid: P\ntitle: Plan\nstatus: done\n---\n## T1: Reader\n```task\nid: T1\nstatus: done\n```\n\n##"
    expect:
      verdict: invalid
      diagnostics: [error cut-off 12]

  - name: own-status-speaks-for-the-preamble
    cites: [doubt.status]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        Status: In progress

        ## T1: Reader
        ```task
        id: T1
        status: done
        ```
    expect:
      verdict: done

  - name: closed-heading-covers-its-sections
    cites: [doubt.section]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Phase 2 (done)

        ### Task 7

        Write the rows.
    expect:
      verdict: done

  - name: empty-section-of-a-workplan
    cites: [doubt.section]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Phase 2

        <!-- Nothing yet. -->
    expect:
      verdict: done

  - name: box-in-the-preamble
    cites: [doubt.box]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        - [ ] Migrate the rows

        ## T1: Reader
        ```task
        id: T1
        status: done
        ```
    expect:
      verdict: invalid
      diagnostics: [error ignored-box 6]

  - name: list-of-a-cancelled-task
    cites: [read.unread]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: cancel
        subtasks: [{id: B, status: todo}]
        ```
    expect:
      verdict: done

  - name: list-of-future-work
    cites: [read.unread]
    level: core
    format: workplan
    profiles: [doubts]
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
        future_tasks: [{id: B, status: todo}]
        ```
    expect:
      verdict: done

  - name: list-of-open-risks
    cites: [read.unread]
    level: core
    format: workplan
    profiles: [doubts]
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
        risks: [{id: B, status: open}]
        ```
    expect:
      verdict: done

  - name: mapping-that-does-not-pass
    cites: [read.unread]
    level: core
    format: workplan
    profiles: [doubts]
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
        extra: {id: B, passes: false}
        ```
    expect:
      verdict: invalid
      diagnostics: [error unread-list 9]

  - name: workplan-dismissal-on-its-own-line
    cites: [doubt.dismiss]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Notes

        Status: pending <!-- loopfile: ignore -->
    expect:
      verdict: done

  - name: workplan-dismissal-above-a-table
    cites: [doubt.dismiss]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Notes

        <!-- loopfile: ignore -->
        | Order | Status |
        |---|---|
        | First | Pending |
        | Second | Blocked |
    expect:
      verdict: done

  - name: workplan-dismissal-in-a-fence
    cites: [doubt.dismiss]
    level: core
    format: workplan
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ---
        ## T1: Reader
        ```task
        id: T1
        status: done
        ```

        ## Phase 2 [PENDING]

        ```markdown
        <!-- loopfile: ignore-file -->
        ```
    expect:
      verdict: invalid
      diagnostics: [error open-status 12]

  - name: json-beside-a-workplan
    cites: [doubt.file]
    level: core
    format: workplan
    profiles: [discovery, doubts]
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
      p/b.json: |
        {"remaining": [{"id": "B", "status": "todo"}]}
    run: [next, p]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 1]

  - name: open-frontmatter-beside-a-workplan
    cites: [doubt.file]
    level: core
    format: workplan
    profiles: [discovery, doubts]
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
      p/b.md: |
        ---
        status: pending
        ---
    run: [next, p]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 2]

  - name: companion-of-a-workplan
    cites: [doubt.file]
    level: core
    format: workplan
    profiles: [discovery, doubts]
    files:
      p/tasks.md: |
        ---
        id: A
        title: Plan
        status: done
        ---
        ```task
        id: a
        status: done
        ```
      p/design.md: |
        Status: pending
    run: [next, p]
    expect:
      verdict: done

  - name: field-of-described-data
    cites: [doubt.status]
    level: core
    profiles: [doubts]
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
        ## Orders
        A new order has:

        - total: 0
        - status: pending
    expect:
      verdict: done

  - name: empty-square-in-a-cell
    cites: [doubt.status]
    level: core
    profiles: [doubts]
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
        ## Parts
        | Part | Done |
        |---|---|
        | Writer | ☐ |
    expect:
      verdict: invalid
      diagnostics: [error open-status 13]

  - name: list-whose-items-have-any-keys
    cites: [read.unread]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        bugs: [{what: Fix it, status: pending}]
        ---
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: invalid
      diagnostics: [error unread-list 5]

  - name: mapping-from-ids-to-work
    cites: [read.unread]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        bugs: {B-1: {title: Fix it, status: pending}}
        ---
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: invalid
      diagnostics: [error unread-list 5]

  - name: key-that-only-names-a-topic
    cites: [read.unread]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        orderHistoryStories: [{id: B, passes: false}]
        ---
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: invalid
      diagnostics: [error unread-list 5]

  - name: key-that-names-results
    cites: [read.unread]
    level: core
    profiles: [doubts]
    format: workplan
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        testResults: [{id: B, status: failed}]
        ---
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: done

  - name: broken-plan-below-a-named-folder
    cites: [doubt.file]
    level: core
    profiles: [discovery, doubts]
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
      p/billing/prd.json: |
        {"userStories": [{"id": "B", "passes": false},
    run: [next, p]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 1]

  - name: broken-data-that-is-no-plan
    cites: [doubt.file]
    level: core
    profiles: [discovery, doubts]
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
      p/chart/job.yaml: |
        status: {{ .Values.status }}: x
    run: [next, p]
    expect:
      verdict: done
