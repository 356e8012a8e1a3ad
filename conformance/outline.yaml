format: outline
profiles: [outline]
cases:
  - name: status-lines
    cites: [outline.task, outline.id]
    level: core
    files:
      IMPLEMENTATION_PLAN.md: |
        # Plan

        ## Stage 1: Reader

        **Status**: Complete

        ## Stage 2: Writer

        **Goal**: Rows.
        **Status**: Not Started
    expect:
      verdict: ready
      task: stage-2

  - name: all-complete
    cites: [outline.task]
    level: core
    files:
      IMPLEMENTATION_PLAN.md: |
        # Plan

        ## Stage 1: Reader

        **Status**: ✅ Complete

        ## Stage 2: Writer

        **Goal**: Rows.
        **Status**: done (2026-01-02)
    expect:
      verdict: done

  - name: markers-and-labels
    cites: [outline.task, outline.id]
    level: core
    files:
      IMPLEMENTATION_PLAN.md: |
        ## T1: Reader [DONE]

        ## T2: Writer [PENDING]
    expect:
      verdict: ready
      task: T2

  - name: child-comes-first
    cites: [outline.task]
    level: core
    files:
      IMPLEMENTATION_PLAN.md: |
        ## Phase 1 (in progress)

        ### Task 1 ✅

        ### Task 2 ⬜
    expect:
      verdict: ready
      task: task-2

  - name: boxes
    cites: [outline.task, read.fallback]
    level: core
    profiles: [discovery, outline]
    files:
      conductor/tracks.md: |
        # Tracks

        ## [x] T1 Reader

        ## [~] T2 Writer
    run: ["next"]
    expect:
      verdict: ready
      task: T2

  - name: status-under-a-title-is-no-plan
    cites: [outline.task]
    level: core
    files:
      a.md: |
        # Use Postgres

        Status: done

        ## ✅ Reasons
    expect:
      verdict: invalid
      diagnostics: ["error unknown-format 1"]

  - name: stage-without-a-status
    cites: [outline.numbered]
    level: core
    files:
      IMPLEMENTATION_PLAN.md: |
        ## Stage 1 [DONE]

        ## Stage 2

        ## Notes
    expect:
      verdict: ready
      task: stage-2

  - name: open-line-under-a-done-marker
    cites: [outline.state]
    level: core
    files:
      IMPLEMENTATION_PLAN.md: |
        ## Stage 1 [DONE]

        Status: pending
    expect:
      verdict: ready
      task: stage-1

  - name: reservation
    cites: [outline.state]
    level: core
    files:
      IMPLEMENTATION_PLAN.md: |
        # Plan

        ## Stage 1: Reader

        **Status**: Complete

        ## Stage 2: Writer

        **Goal**: Rows.
        **Status**: Done, except the tests
    expect:
      verdict: ready
      task: stage-2
      diagnostics: ["warning unknown-status 10"]

  - name: finish-takes-the-files-words
    cites: [outline.change]
    level: runtime
    files:
      IMPLEMENTATION_PLAN.md: |
        # Plan

        ## Stage 1: Reader

        **Status**: ✅ Done

        ## Stage 2: Writer

        **Goal**: Rows.
        **Status**: ⏳ Pending (soon)
    run: ["finish", "stage-2", "IMPLEMENTATION_PLAN.md"]
    expect:
      exit: 0
      files: {"IMPLEMENTATION_PLAN.md": "# Plan\n\n## Stage 1: Reader\n\n**Status**: ✅ Done\n\n## Stage 2: Writer\n\n**Goal**: Rows.\n**Status**: ✅ Done (soon)\n"}

  - name: marker-and-line-change-alike
    cites: [outline.change]
    level: runtime
    files:
      IMPLEMENTATION_PLAN.md: |
        ## T1: A [PENDING]

        Status: pending
    run: ["start", "T1", "IMPLEMENTATION_PLAN.md"]
    expect:
      exit: 0
      files: {"IMPLEMENTATION_PLAN.md": "## T1: A [IN PROGRESS]\n\nStatus: in progress\n"}

  - name: release-restores-the-words
    cites: [outline.change]
    level: runtime
    files:
      IMPLEMENTATION_PLAN.md: |
        # Plan

        ## Stage 1: Reader

        **Status**: Complete

        ## Stage 2: Writer

        **Goal**: Rows.
        **Status**: Planned
    before:
      - ["start", "stage-2"]
    run: ["release", "stage-2", "IMPLEMENTATION_PLAN.md"]
    expect:
      exit: 0
      files: {"IMPLEMENTATION_PLAN.md": "# Plan\n\n## Stage 1: Reader\n\n**Status**: Complete\n\n## Stage 2: Writer\n\n**Goal**: Rows.\n**Status**: Planned\n"}

  - name: conductor-claim
    cites: [outline.change, checklist.conductor]
    level: runtime
    files:
      conductor/tracks.md: |
        ## [ ] T1 A
    run: ["start", "T1", "conductor/tracks.md"]
    expect:
      exit: 0
      files: {"conductor/tracks.md": "## [~] T1 A\n"}

  - name: add-follows-the-last-task
    cites: [outline.change]
    level: runtime
    files:
      IMPLEMENTATION_PLAN.md: |
        # Plan

        ## Stage 1: Reader

        **Status**: Complete

        ## Stage 2: Writer

        **Goal**: Rows.
        **Status**: Pending

        ## Notes
    run: ["add", "Print", "IMPLEMENTATION_PLAN.md"]
    expect:
      exit: 0
      files: {"IMPLEMENTATION_PLAN.md": "# Plan\n\n## Stage 1: Reader\n\n**Status**: Complete\n\n## Stage 2: Writer\n\n**Goal**: Rows.\n**Status**: Pending\n\n## Stage 3: Print\n\n**Status**: Pending\n\n## Notes\n"}

  - name: title-like-a-marker-stays-text
    cites: [outline.change, change.text]
    level: runtime
    files:
      IMPLEMENTATION_PLAN.md: |
        ## T1: A [PENDING]
    before:
      - ["add", "Print (done)"]
      - ["finish", "T1"]
    expect:
      verdict: ready
      output: {"task": {"id": "T2", "title": "Print (done)"}}

  - name: open-part-of-a-closed-task
    cites: [doubt.status]
    level: core
    profiles: [doubts, outline]
    files:
      IMPLEMENTATION_PLAN.md: |
        ## Stage 1 [DONE]

        | Part | Status |
        |---|---|
        | Rows | Pending |
    expect:
      verdict: invalid
      diagnostics: ["error open-status 5"]

  - name: mistyped-marker
    cites: [doubt.section]
    level: core
    profiles: [doubts, outline]
    files:
      IMPLEMENTATION_PLAN.md: |
        ## Reader [DONE]

        ## Writer [IN PROGESS]
    expect:
      verdict: invalid
      diagnostics: ["error unread-section 3"]

  - name: status-word-in-a-sentence
    cites: [outline.task]
    level: core
    files:
      IMPLEMENTATION_PLAN.md: |
        ## Stage 1 [DONE]

        ## Stage 2: Mark orders as DONE
    expect:
      verdict: ready
      task: stage-2

  - name: capitals-in-a-title-stay
    cites: [outline.state, change.bytes]
    level: runtime
    files:
      IMPLEMENTATION_PLAN.md: |
        ## Stage 1: Remove TODO
        Status: Not Started
    run: ["finish", "stage-1"]
    expect:
      exit: 0
      files: {"IMPLEMENTATION_PLAN.md": "## Stage 1: Remove TODO\nStatus: Complete\n"}

  - name: numbered-headings
    cites: [outline.numbered]
    level: core
    files:
      PLAN.md: |
        ### Task 1: Read
        Read it.

        ### Task 2: Write
    expect:
      verdict: "ready"
      task: "task-1"

  - name: only-steps
    cites: [outline.numbered]
    level: core
    files:
      PLAN.md: |
        ## Step 1: Read

        ## Step 2: Write
    expect:
      verdict: "ready"
      task: "step-1"

  - name: steps-beside-tasks
    cites: [outline.numbered]
    level: core
    files:
      PLAN.md: |
        ## Task 1 [DONE]

        ## Usage
        ### Step 1
    expect:
      verdict: "done"

  - name: numbered-under-a-closed-heading
    cites: [outline.numbered]
    level: core
    files:
      PLAN.md: |
        ## Phase 1 [DONE]
        ### Task 1: Read
    expect:
      verdict: "done"

  - name: overview-repeats-a-phase
    cites: [outline.numbered]
    level: core
    files:
      PLAN.md: |
        ## Overview
        ### Phase 1

        ## Phase 1: Reader [DONE]
    expect:
      verdict: "done"

  - name: counterpart-with-the-same-words
    cites: [outline.numbered]
    level: core
    files:
      PLAN.md: |
        ## Server
        ### Phase 1: Setup [DONE]

        ## Client
        ### Phase 1: Setup

        Make the app's folder.
    expect:
      verdict: ready
      task: phase-1~2

  - name: same-number-other-words
    cites: [outline.numbered]
    level: core
    files:
      PLAN.md: |
        ## Server
        ### Phase 1: Store [DONE]

        ## Client
        ### Phase 1: Show
    expect:
      verdict: "ready"
      task: "phase-1~2"

  - name: todo-title-is-no-task
    cites: [outline.task]
    level: core
    files:
      PLAN.md: |
        # Release TODO

        ## Phase 1 [DONE]
    expect:
      verdict: "done"

  - name: label-that-starts-with-a-status
    cites: [outline.task]
    level: core
    files:
      PLAN.md: |
        ## ⏳ TODO-3: Vents
    expect:
      verdict: "ready"
      task: "TODO-3"

  - name: finish-marks-a-numbered-heading
    cites: [outline.change]
    level: runtime
    files:
      PLAN.md: |
        ## Task 1: Read
        Read it.

        ## Task 2: Write
    run: ["finish", "task-1"]
    expect:
      exit: 0
      files: {"PLAN.md": "## Task 1: Read\n\n**Status**: Complete\n\nRead it.\n\n## Task 2: Write\n"}

  - name: marking-one-task-keeps-the-others
    cites: [outline.change]
    level: runtime
    files:
      PLAN.md: |
        # Plan

        ## Phase 1

        ### Task 1: Read
        Read it.

        ## Phase 2

        ### Task 1: Write
    before: [["finish", "task-1"], ["finish", "phase-1"]]
    expect:
      verdict: "ready"
      task: "task-1~2"

  - name: spec-kits-prose-is-no-plan
    cites: [outline.found]
    level: core
    profiles: [discovery, outline]
    files:
      specs/a/spec.md: |
        # Spec
      specs/a/plan.md: |
        ## Phase 0: Research
        Look.
    run: ["check-done", "specs/a"]
    expect:
      verdict: "invalid"
      diagnostics: ["error no-plan 1"]

  - name: guide-is-no-plan
    cites: [outline.found]
    level: core
    profiles: [discovery, outline]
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
      workplans/setup.md: |
        ## Step 1
        Clone it.
    run: ["check-done"]
    expect:
      verdict: "done"

  - name: no-break-space-in-a-numbered-heading
    cites: [outline.numbered]
    level: core
    files:
      PLAN.md: "## Task 1 [DONE]\n\n##\u00a0Task 2\n\n```sh\n#Step 1\n```\n"
    expect:
      verdict: invalid
      diagnostics: ["error unread-section 3"]

  - name: box-in-a-named-file
    cites: [outline.task]
    level: core
    files:
      PLAN.md: |
        ## [x] T1: Reader

        ## [ ] T2: Writer
    expect:
      verdict: ready
      task: T2

  - name: heading-in-an-optional-section
    cites: [outline.task]
    level: core
    files:
      PLAN.md: |
        ## T1: Reader [DONE]

        ## Nice to have

        ### T2: Colours [TODO]
    expect:
      verdict: done

  - name: struck-through-number
    cites: [outline.numbered]
    level: core
    files:
      PLAN.md: |
        ## Task 1 [DONE]

        ## ~~Task 2~~
    expect:
      verdict: done

  - name: open-marker-over-a-closed-line
    cites: [outline.state]
    level: core
    files:
      PLAN.md: |
        ## T1: Reader [TODO]

        Status: Done
    expect:
      verdict: ready
      task: T1

  - name: unknown-line-under-a-closed-marker
    cites: [outline.state]
    level: core
    files:
      PLAN.md: |
        ## T1: Reader [DONE]

        Status: Simmering
    expect:
      verdict: ready
      task: T1
      diagnostics: [warning unknown-status 3]

  - name: capitals-are-the-title-beside-a-line
    cites: [outline.state]
    level: core
    files:
      PLAN.md: |
        ## T1: Show orders PENDING

        Status: Done
    expect:
      verdict: done

  - name: id-leaves-out-the-marker
    cites: [outline.id]
    level: core
    files:
      PLAN.md: |
        ## Write the parser [TODO]
    expect:
      verdict: ready
      task: write-the-parser-4b03

  - name: companion-is-no-plan
    cites: [outline.found]
    level: core
    profiles: [discovery, outline]
    files:
      p/tasks.md: |
        Nothing yet.
      p/design.md: |
        ## Phase 2
    run: [next, p]
    expect:
      verdict: invalid
      diagnostics: [error no-plan 1]

  - name: name-in-backticks-is-no-marker
    cites: [outline.task]
    level: core
    files:
      PLAN.md: |
        ## Task 1: Add the status `completed`
    expect:
      verdict: ready
      task: task-1

  - name: marker-in-backticks
    cites: [outline.task]
    level: core
    files:
      PLAN.md: |
        ## Task 1: Read `Done`
    expect:
      verdict: done

  - name: field-is-no-status
    cites: [outline.task]
    level: core
    files:
      PLAN.md: |
        ## Task 1: Handle the webhook
        It returns:

        - status: completed
    expect:
      verdict: ready
      task: task-1

  - name: ticked-as-ready-to-implement
    cites: [outline.state]
    level: core
    files:
      PLAN.md: |
        ## Task 1: Export
        **Status**: ✅ Ready to implement
    expect:
      verdict: ready
      task: task-1
      diagnostics: [warning unknown-status 2]

  - name: steps-under-a-plans-title
    cites: [outline.found]
    level: core
    profiles: [discovery, outline]
    files:
      p/billing.md: |
        # Billing Implementation Plan
        ## Step 1: Add the table
    run: [next, p]
    expect:
      verdict: ready
      task: step-1

  - name: steps-in-a-folder-of-plans
    cites: [outline.found]
    level: core
    profiles: [discovery, outline]
    files:
      plans/billing.md: |
        ## Step 1: Add the table
      plans/README.md: |
        ## Step 1: Write a plan
    run: [next, plans]
    expect:
      verdict: ready
      task: step-1
