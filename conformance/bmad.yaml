format: bmad
profiles: [bmad]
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
    profiles: [bmad, doubts]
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
    profiles: [bmad, doubts]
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
    profiles: [bmad, discovery]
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
    profiles: [bmad, discovery]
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
      files: {"sprint-status.yaml": "development_status:\n  epic-1: in-progress\n  1-1-s: done # keep\n  1-2-print-it: backlog\n  epic-1-retrospective: optional\n"}

  - name: story-that-lost-its-indent
    cites: [bmad.stories]
    level: core
    profiles: [bmad, doubts]
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: done
        1-2-b: backlog
    expect:
      verdict: invalid
      diagnostics: ["error unread-list 3"]

  - name: contexted-is-in-progress
    cites: [bmad.states]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: review
          1-2-b: contexted
    expect:
      verdict: ready
      task: "1-2-b"
      diagnostics: []

  - name: story-under-its-epic
    cites: [bmad.stories]
    level: core
    profiles: [bmad, doubts]
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: done
          epic-1:
            1-2-b: backlog
    expect:
      verdict: invalid
      diagnostics: ["error unread-list 4"]

  - name: list-under-an-epic
    cites: [bmad.stories]
    level: core
    profiles: [bmad, doubts]
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: done
          epic-1:
            status: done
            stories: [1-2-b]
    expect:
      verdict: invalid
      diagnostics: ["error unread-list 4"]

  - name: finished-stories-under-their-epic
    cites: [bmad.stories]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: done
          epic-2:
            2-1-b: done
            epic-2-retrospective: optional
    expect:
      verdict: done

  - name: story-under-another-key
    cites: [bmad.stories]
    level: core
    profiles: [bmad, doubts]
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: done
        next_sprint:
          - 2-1-b: ready-for-dev
    expect:
      verdict: invalid
      diagnostics: ["error unread-list 4"]

  - name: notes-and-action-items
    cites: [bmad.stories]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: done
        notes:
          1-1-a: Took two days
        action_items:
          - action: Review sooner
            status: open
    expect:
      verdict: done

  - name: bare-placeholder-stays
    cites: [bmad.placeholder]
    level: runtime
    files:
      sprint-status.yaml: |
        project: {{name}}
        story_location: {project-root}/stories
        development_status:
          1-1-a: backlog
    run: ["finish", "1-1-a"]
    expect:
      exit: 0
      files: {"sprint-status.yaml": "project: {{name}}\nstory_location: {project-root}/stories\ndevelopment_status:\n  1-1-a: done\n"}

  - name: bare-placeholder-in-protect
    cites: [bmad.placeholder]
    level: core
    files:
      sprint-status.yaml: |
        protect: {project-root}/test
        development_status:
          1-1-a: done
    expect:
      verdict: invalid
      diagnostics: ["error yaml-syntax 1"]

  - name: listed-story-without-a-file
    cites: [bmad.story-list]
    level: core
    profiles: [bmad, discovery]
    files:
      s/stories.yaml: |
        - id: "1"
          title: One
        - id: "2"
          title: Two
      s/stories/1-one.md: |
        ---
        status: done
        ---
        - [x] Built
    run: ["next", "s/stories"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: listed-story-in-review
    cites: [bmad.story-list]
    level: core
    profiles: [bmad, discovery]
    files:
      s/stories.yaml: |
        - id: "1"
          title: One
      s/stories/1-one.md: |
        ---
        status: in-review
        ---
        - [x] Built
    run: ["next", "s/stories"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: listed-stories-are-built
    cites: [bmad.story-list]
    level: core
    profiles: [bmad, discovery]
    files:
      s/stories.yaml: |
        - id: "1"
          title: One
      s/stories/1-one.md: |
        ---
        status: done
        ---
        - [x] Built
    run: ["next", "s/stories"]
    expect:
      verdict: done

  - name: story-list-beside-a-ticked-spec
    cites: [bmad.story-list]
    level: core
    profiles: [bmad, discovery]
    files:
      s/stories.yaml: |
        - id: "1"
          title: One
      s/SPEC.md: |
        - [x] Agreed
    run: ["next", "s"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: story-list-beside-a-sprint
    cites: [bmad.story-list]
    level: core
    profiles: [bmad, discovery]
    files:
      stories.yaml: |
        - id: "1"
          title: One
      sprint-status.yaml: |
        development_status:
          1-1-a: done
    run: ["next"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: story-list-that-is-cut-off
    cites: [bmad.story-list]
    level: core
    profiles: [bmad, discovery]
    files:
      s/stories.yaml: |
        - id: "1"
          title: One
        - id: "2
      s/stories/1-one.md: |
        ---
        status: done
        ---
        - [x] Built
    run: ["next", "s/stories"]
    expect:
      verdict: invalid
      diagnostics: ["error unread-file 1"]

  - name: dismissed-story-list
    cites: [bmad.story-list]
    level: core
    profiles: [bmad, discovery]
    files:
      s/stories.yaml: |
        # loopfile: ignore-file
        - id: "1"
          title: One
      s/SPEC.md: |
        - [x] Agreed
    run: ["next", "s"]
    expect:
      verdict: done

  - name: another-tools-stories
    cites: [bmad.story-list]
    level: core
    profiles: [bmad, discovery]
    files:
      s/stories.yaml: |
        stories:
          - story: greet
            steps: []
      s/TODO.md: |
        - [x] Agreed
    run: ["next", "s"]
    expect:
      verdict: done

  - name: bare-placeholder-is-text
    cites: [bmad.placeholder]
    level: core
    files:
      sprint-status.yaml: |
        story_location: {project-root}/stories
        development_status:
          1-1-a: backlog
    expect:
      verdict: ready
      task: "1-1-a"

  - name: review-does-not-block
    cites: [bmad.states]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: review
    expect:
      verdict: ready
      task: "1-1-a"

  - name: usual-status-words
    cites: [bmad.states]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: completed
          1-2-b: cancelled
    expect:
      verdict: done

  - name: open-epic-after-finished-stories
    cites: [bmad.stories]
    level: core
    files:
      sprint-status.yaml: |
        development_status:
          1-1-a: done
          epic-2: backlog
    expect:
      verdict: invalid
      diagnostics: [error open-status 3]

  - name: story-at-the-top
    cites: [bmad.stories]
    level: core
    files:
      sprint-status.yaml: |
        1-2-b: backlog
        development_status:
          1-1-a: done
    expect:
      verdict: invalid
      diagnostics: [error unread-list 1]

  - name: named-folder-means-the-sprint
    cites: [bmad.folder]
    level: core
    files:
      s/sprint-status.yaml: |
        development_status:
          1-2-b: backlog
      s/1-1-a.md: |
        ---
        id: A
        title: Plan
        status: done
        ---
        ```task
        id: a
        status: done
        ```
    run: [next, s]
    expect:
      verdict: ready
      task: "1-2-b"

  - name: unbuilt-story-list-beside-a-sprint
    cites: [bmad.story-list]
    level: core
    files:
      s/sprint-status.yaml: |
        development_status:
          1-1-a: done
      s/stories.yaml: |
        - id: "2"
          title: Writer
    run: [next, s]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 1]

  - name: built-story-list-beside-a-sprint
    cites: [bmad.story-list]
    level: core
    files:
      s/sprint-status.yaml: |
        development_status:
          1-1-a: done
      s/stories.yaml: |
        - id: "2"
          title: Writer
      s/stories/2-writer.md: |
        ---
        status: done
        ---
    run: [next, s]
    expect:
      verdict: done

  - name: open-story-file-beside-a-sprint
    cites: [bmad.story-list]
    level: core
    files:
      s/sprint-status.yaml: |
        development_status:
          1-1-a: done
      s/stories.yaml: |
        - id: "2"
          title: Writer
      s/stories/2-writer.md: |
        ---
        status: in-progress
        ---
    run: [next, s]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 1]

  - name: broken-story-list-beside-a-sprint
    cites: [bmad.story-list]
    level: core
    files:
      s/sprint-status.yaml: |
        development_status:
          1-1-a: done
      s/stories.yaml: |
        - id: "2"
          title: "Wri
    run: [next, s]
    expect:
      verdict: invalid
      diagnostics: [error unread-file 1]

  - name: dismissed-story-list-beside-a-sprint
    cites: [bmad.story-list]
    level: core
    files:
      s/sprint-status.yaml: |
        development_status:
          1-1-a: done
      s/stories.yaml: |
        # loopfile: ignore-file
        - id: "2"
          title: Writer
    run: [next, s]
    expect:
      verdict: done

  - name: add-to-an-epic-without-stories
    cites: [bmad.change]
    level: runtime
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: done
          1-1-a: done
          epic-1-retrospective: done

          epic-2: backlog
          epic-2-retrospective: optional
    run: ["add", "New story"]
    expect:
      exit: 0
      files:
        sprint-status.yaml: |
          development_status:
            epic-1: done
            1-1-a: done
            epic-1-retrospective: done

            epic-2: backlog
            2-1-new-story: backlog
            epic-2-retrospective: optional

  - name: add-to-an-earlier-epic
    cites: [bmad.change]
    level: runtime
    files:
      sprint-status.yaml: |
        development_status:
          epic-1: done
          1-1-a: done
          epic-1-retrospective: done

          epic-2: backlog
          epic-2-retrospective: optional
    run: ["add", "B", "--id", "1-2-b"]
    expect:
      exit: 0
      files:
        sprint-status.yaml: |
          development_status:
            epic-1: done
            1-1-a: done
            1-2-b: backlog
            epic-1-retrospective: done

            epic-2: backlog
            epic-2-retrospective: optional
