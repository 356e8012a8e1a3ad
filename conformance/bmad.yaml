format: bmad
cases:
  - name: stories-decide
    cites: [bmad.stories]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: done # keep
          epic-1-retrospective: optional
    expect:
      verdict: done
      output: {"counts": {"total": 1}}

  - name: epic-without-stories
    cites: [bmad.stories]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: done # keep
          epic-1-retrospective: optional
          epic-2: backlog
    expect:
      verdict: invalid
      diagnostics: ["error open-status 5"]

  - name: dismissed-epic
    cites: [doubt.dismiss]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: done # keep
          epic-1-retrospective: optional
          epic-2: backlog # loopfile: ignore
    expect:
      verdict: done

  - name: in-progress-before-review
    cites: [bmad.states]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: backlog # keep
          1-2-s: review # keep
          1-3-s: in-progress # keep
          epic-1-retrospective: optional
    expect:
      verdict: ready
      task: "1-3-s"

  - name: ready-before-backlog
    cites: [bmad.states, read.fallback]
    level: core
    files:
      _bmad-output/implementation-artifacts/sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: backlog # keep
          1-2-s: Drafted # keep
          epic-1-retrospective: optional
    run: ["next"]
    expect:
      verdict: ready
      task: "1-2-s"

  - name: awaiting-operator
    cites: [bmad.states]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: awaiting-operator # keep
          epic-1-retrospective: optional
    expect:
      verdict: blocked

  - name: unknown-status
    cites: [bmad.states]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: dnoe # keep
          epic-1-retrospective: optional
    expect:
      verdict: ready
      task: "1-1-s"
      diagnostics: ["warning unknown-status 3"]

  - name: speaks-for-its-folder
    cites: [bmad.folder]
    level: core
    files:
      s/sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: done # keep
          1-2-s: backlog # keep
          epic-1-retrospective: optional
      s/1-1-s.md: |
        Status: review

        - [x] One
    run: ["next", "s"]
    expect:
      verdict: ready
      task: "1-2-s"

  - name: finish
    cites: [bmad.change]
    level: runtime
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: review # keep
          epic-1-retrospective: optional
    run: ["finish", "1-1-s", "sprint-status.yaml"]
    expect:
      exit: 0
      files: {"sprint-status.yaml": "development_status:\n  epic-1: in-progress\n  1-1-s: done # keep\n  epic-1-retrospective: optional\n"}

  - name: release-restores-the-word
    cites: [bmad.change]
    level: runtime
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: ready-for-dev # keep
          epic-1-retrospective: optional
    before:
      - ["start", "1-1-s"]
    run: ["release", "1-1-s", "sprint-status.yaml"]
    expect:
      exit: 0
      files: {"sprint-status.yaml": "development_status:\n  epic-1: in-progress\n  1-1-s: ready-for-dev # keep\n  epic-1-retrospective: optional\n"}

  - name: review-survives-a-release
    cites: [bmad.change]
    level: runtime
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: review # keep
          epic-1-retrospective: optional
    before:
      - ["start", "1-1-s"]
    run: ["release", "1-1-s", "sprint-status.yaml"]
    expect:
      exit: 0
      files: {"sprint-status.yaml": "development_status:\n  epic-1: in-progress\n  1-1-s: review # keep\n  epic-1-retrospective: optional\n"}

  - name: reopen-with-a-story-file
    cites: [bmad.change]
    level: runtime
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: done # keep
          epic-1-retrospective: optional
      1-1-s.md: |
        # Story
    run: ["reopen", "1-1-s", "sprint-status.yaml"]
    expect:
      exit: 0
      files: {"sprint-status.yaml": "development_status:\n  epic-1: in-progress\n  1-1-s: ready-for-dev # keep\n  epic-1-retrospective: optional\n"}

  - name: add
    cites: [bmad.change]
    level: runtime
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: in-progress
          1-1-s: done # keep
          epic-1-retrospective: optional
    run: ["add", "Print it", "sprint-status.yaml"]
    expect:
      exit: 0
      files: {"sprint-status.yaml": "development_status:\n  epic-1: in-progress\n  1-1-s: done # keep\n  epic-1-retrospective: optional\n  1-2-print-it: backlog\n"}

  - name: story-that-lost-its-indent
    cites: [bmad.stories]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: done
        1-2-b: backlog
    expect:
      verdict: invalid
      diagnostics: ["error unread-list 3"]
