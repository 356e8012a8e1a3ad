format: stories
profiles: [stories]
cases:
  - name: smaller-number-first
    cites: [stories.priority]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "priority": 2 },
          { "id": "b", "title": "Story b", "passes": false, "priority": 1 },
          { "id": "c", "title": "Story c", "passes": true, "priority": 0 }
        ] }
    expect:
      verdict: ready
      task: b

  - name: all-pass
    cites: [read.passes]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": true }
        ] }
    expect:
      verdict: done
      task: null

  - name: neither-passes-nor-status
    cites: [read.passes]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "x" }
        ] }
    expect:
      verdict: ready
      task: a

  - name: bare-list-without-ids
    cites: [stories.lists, stories.id, stories.fields]
    level: core
    files:
      feature_list.json: |
        [
          { "description": "One", "passes": true },
          { "description": "Two", "steps": ["x"], "passes": false }
        ]
    expect:
      verdict: ready
      task: "2"
      output: {task: {title: Two}}

  - name: name-as-title
    cites: [stories.fields]
    level: diagnostics
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "name": "N", "description": "D" }
        ] }
    expect:
      verdict: ready
      task: a
      output: {task: {title: "N"}}

  - name: list-under-stories
    cites: [stories.lists]
    level: core
    files:
      prd.json: |
        { "stories": [{ "id": "a", "title": "Story a", "passes": false }] }
    expect:
      verdict: ready
      task: a

  - name: list-under-features
    cites: [stories.lists]
    level: core
    files:
      prd.json: |
        { "features": [{ "id": "a", "title": "Story a", "passes": false }] }
    expect:
      verdict: ready
      task: a

  - name: list-under-tasks
    cites: [stories.lists]
    level: core
    files:
      prd.json: |
        { "tasks": [{ "id": "a", "title": "Story a", "passes": false }] }
    expect:
      verdict: ready
      task: a

  - name: list-under-user-stories
    cites: [stories.lists]
    level: core
    files:
      prd.json: |
        { "user_stories": [{ "id": "a", "title": "Story a", "passes": false }] }
    expect:
      verdict: ready
      task: a

  - name: two-lists
    cites: [stories.lists]
    level: core
    files:
      prd.json: |
        { "userStories": [{ "id": "a", "title": "Story a", "passes": true }], "features": [{ "id": "b", "title": "Story b", "passes": false }] }
    expect:
      verdict: ready
      task: b

  - name: items-by-key
    cites: [stories.lists]
    level: core
    files:
      prd.json: |
        { "features": { "login": { "name": "Log in", "passes": true }, "logout": { "name": "Log out", "passes": false } } }
    expect:
      verdict: ready
      task: logout

  - name: lists-by-category
    cites: [stories.lists]
    level: core
    files:
      prd.json: |
        { "features": { "core": [{ "id": "a", "title": "Story a", "passes": true }], "ui": [{ "id": "b", "title": "Story b", "passes": false }] } }
    expect:
      verdict: ready
      task: b

  - name: wrapped-in-prd
    cites: [stories.groups]
    level: core
    files:
      prd.json: |
        { "prd": { "userStories": [{ "id": "a", "title": "Story a", "passes": false }] } }
    expect:
      verdict: ready
      task: a

  - name: spread-over-phases
    cites: [stories.groups, stories.id]
    level: core
    files:
      prd.json: |
        { "phases": [{ "name": "One", "features": [{ "name": "x", "passes": true }] }, { "name": "Two", "status": "pending", "features": [{ "name": "y", "passes": false }] }] }
    expect:
      verdict: ready
      task: "2"
      output: {counts: {total: 2}}

  - name: phases-that-only-name-stories
    cites: [stories.groups]
    level: core
    files:
      prd.json: |
        { "phases": [{ "name": "One", "stories": ["a"] }], "userStories": [{ "id": "a", "title": "Story a", "passes": true }] }
    expect:
      verdict: done
      task: null

  - name: summary-beside-the-list
    cites: [stories.groups]
    level: core
    files:
      prd.json: |
        { "features": ["Login"], "userStories": [{ "id": "a", "title": "Story a", "passes": true }] }
    expect:
      verdict: done
      task: null
      diagnostics: [warning invalid-value 1]

  - name: phase-of-plain-text
    cites: [stories.groups]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "phases": [{ "tasks": [{ "id": "a", "title": "Story a", "passes": true }] }, { "tasks": ["Deploy"] }] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unread-list 1]

  - name: group-inside-a-list
    cites: [stories.nested]
    level: core
    files:
      prd.json: |
        { "features": [{ "name": "Auth", "stories": [{ "id": "a", "title": "Story a", "passes": true }, { "id": "b", "title": "Story b", "passes": false }] }] }
    expect:
      verdict: ready
      task: b
      output: {counts: {total: 2}}

  - name: open-child-of-a-passing-story
    cites: [stories.nested, model.open-child]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": true, "subtasks": [{ "id": "b", "title": "Story b", "passes": false }] }
        ] }
    expect:
      verdict: ready
      task: b
      diagnostics: [warning open-child 2]

  - name: item-is-text
    cites: [stories.unreadable]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": true },
          "b"
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unreadable-item 3]

  - name: item-is-empty
    cites: [stories.unreadable]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": true },
          {}
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unreadable-item 3]

  - name: empty-list
    cites: [model.no-tasks]
    level: core
    files:
      prd.json: |
        { "userStories": [] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error no-tasks 1]

  - name: no-list
    cites: [model.no-tasks]
    level: core
    files:
      prd.json: |
        { "project": "x" }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error no-tasks 1]

  - name: unread-list-beside-open-work
    cites: [read.unread]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "userStories": [{ "id": "a", "title": "Story a", "passes": false }], "bugs": [{ "id": "b", "title": "Story b", "passes": false }] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning unread-list 1]

  - name: unread-list-holds-done
    cites: [read.unread, model.doubt]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "userStories": [{ "id": "a", "title": "Story a", "passes": true }], "bugs": [{ "id": "b", "title": "Story b", "passes": false }] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unread-list 1]

  - name: unread-in-a-story
    cites: [read.unread]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "userStories": [{ "id": "a", "title": "Story a", "passes": true, "children": [{ "id": "b", "title": "Story b", "passes": false }] }] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unread-list 1]

  - name: unread-in-a-group
    cites: [read.unread]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "features": [{ "name": "g", "tasks": [{ "id": "a", "title": "Story a", "passes": true }], "bugs": [{ "id": "b", "title": "Story b", "passes": false }] }] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unread-list 1]

  - name: unread-backlog
    cites: [read.unread]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "userStories": [{ "id": "a", "title": "Story a", "passes": true }], "backlog": [{ "name": "b", "status": "pending" }] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unread-list 1]

  - name: unread-one-bracket-out
    cites: [read.unread]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "userStories": [{ "id": "a", "title": "Story a", "passes": true }], "b": { "id": "b", "title": "Story b", "passes": false } }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unread-list 1]

  - name: story-with-settings-under-a-list-key
    cites: [stories.nested]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": true },
          { "id": "b", "features": { "ui": { "dark": 1 } } }
        ] }
    expect:
      verdict: ready
      task: b

  - name: subtasks-by-key
    cites: [stories.nested]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": true, "subtasks": { "b": { "id": "b", "title": "Story b", "passes": false } } }
        ] }
    expect:
      verdict: ready
      task: b
      diagnostics: [warning open-child 2]

  - name: done-is-not-read
    cites: [read.near-miss]
    level: diagnostics
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "done": true }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning near-miss-key 2]

  - name: dependency-as-an-object
    cites: [read.dependencies]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": 1, "title": "Story 1", "passes": true },
          { "id": 2, "title": "Story 2", "passes": false, "dependencies": [{ "id": 1 }] }
        ] }
    expect:
      verdict: ready
      task: "2"
      diagnostics: [warning invalid-value 3]

  - name: version-in-tasks-json
    cites: [read.detect]
    level: core
    profiles: [discovery, stories]
    files:
      tasks.json: |
        { "version": 2, "tasks": [{ "id": 1, "title": "Task 1", "status": "pending" }] }
    expect:
      verdict: ready
      task: "1"

  - name: metadata-is-no-work
    cites: [read.unread, version.unknown-keys]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "feature": { "name": "X", "status": "in_progress" }, "futureFeatures": [{ "id": "f", "title": "Story f", "passes": false }], "knownIssues": [{ "id": "k", "status": "open" }], "userStories": [{ "id": "a", "title": "Story a", "passes": true, "pullRequest": { "id": 1, "status": "open" }, "testResults": [{ "name": "u", "status": "pending" }] }] }
    expect:
      verdict: done
      task: null

  - name: subtask-that-is-not-completed
    cites: [read.unread]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": true, "subtasks": [{ "title": "b", "completed": false }] }
        ] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unread-list 2]

  - name: failed-bug
    cites: [read.unread]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "userStories": [{ "id": "a", "title": "Story a", "passes": true }], "bugs": [{ "id": "b", "status": "failed" }] }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unread-list 1]

  - name: steps-without-a-state
    cites: [stories.nested]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "tasks": [{ "description": "x" }] }
        ] }
    expect:
      verdict: ready
      task: a
      output: {counts: {total: 1}}

  - name: dependencies-none
    cites: [read.dependencies]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "dependencies": "None" }
        ] }
    expect:
      verdict: ready
      task: a

  - name: dependencies-are-packages
    cites: [read.dependencies]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "dependencies": { "npm": ["zod"] } }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning invalid-value 2]

  - name: open-risks-are-no-work
    cites: [read.unread]
    level: core
    profiles: [doubts, stories]
    files:
      prd.json: |
        { "userStories": [{ "id": "a", "title": "Story a", "passes": true }], "risks": [{ "id": "r", "status": "open" }] }
    expect:
      verdict: done
      task: null

  - name: status-words-need-no-warning
    cites: [read.status-words]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "status": "Passing" },
          { "id": "b", "status": "NOT_STARTED" }
        ] }
    expect:
      verdict: ready
      task: b

  - name: unknown-status-is-todo
    cites: [read.imported]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "status": "shipped" }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning unknown-status 2]

  - name: status-over-passes
    cites: [read.passes]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": true, "status": "partial" }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning passes-mismatch 2]

  - name: false-agrees-with-blocked
    cites: [read.passes]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "status": "blocked" }
        ] }
    expect:
      verdict: blocked
      task: null

  - name: passes-true-as-text
    cites: [read.passes-text]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": "true" }
        ] }
    expect:
      verdict: done
      task: null
      diagnostics: [warning passes-text 2]

  - name: passes-as-a-status-word
    cites: [read.passes-text]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": "blocked" }
        ] }
    expect:
      verdict: blocked
      task: null
      diagnostics: [warning passes-text 2]

  - name: passes-as-other-text
    cites: [read.passes-text]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": "mostly" }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning passes-text 2]

  - name: unknown-dependency-is-never-ready
    cites: [read.imported]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "dependsOn": ["z"] }
        ] }
    expect:
      verdict: blocked
      task: null
      diagnostics: [warning unknown-dependency 2]

  - name: cycle-is-never-ready
    cites: [read.imported]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "dependsOn": ["b"] },
          { "id": "b", "title": "Story b", "passes": false, "dependsOn": ["a"] },
          { "id": "c", "title": "Story c", "passes": false }
        ] }
    expect:
      verdict: ready
      task: c
      diagnostics: [warning dependency-cycle 2]

  - name: repeated-id
    cites: [read.repeated-ids]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "c", "title": "Story c", "passes": false, "dependsOn": "a" },
          { "id": "a", "title": "Story a", "passes": true },
          { "id": "a", "title": "Story a", "passes": false }
        ] }
    expect:
      verdict: ready
      task: a~2
      diagnostics: [warning duplicate-id 4]

  - name: wrong-type-is-a-warning
    cites: [read.imported]
    level: core
    files:
      prd.json: |
        { "userStories": [
          { "id": "a", "title": "Story a", "passes": false, "checks": 5 }
        ] }
    expect:
      verdict: ready
      task: a
      diagnostics: [warning invalid-value 2]

  - name: version-in-a-prd
    cites: [read.detect]
    level: core
    profiles: [discovery, stories]
    files:
      prd.json: |
        { "version": 1, "tasks": [{ "id": "a", "title": "Story a", "passes": false, "priority": 1 }, { "id": "b", "title": "Story b", "passes": false, "priority": 2 }] }
    expect:
      verdict: ready
      task: a

  - name: other-json
    cites: [read.detect]
    level: core
    profiles: [discovery, stories]
    files:
      data.json: |
        { "name": "x" }
    expect:
      verdict: invalid
      task: null
      diagnostics: [error unknown-format 1]

  - name: completed-and-groups
    cites: [stories.completed]
    level: core
    files:
      PRD.json: |
        {"tasks":[{"title":"A","completed":true},{"title":"B","completed":false,"parallel_group":2},{"title":"C","parallel_group":1}]}
    expect:
      verdict: ready
      task: "3"

  - name: completed-is-written
    cites: [stories.completed]
    level: runtime
    files:
      PRD.json: |
        [{"title":"A","completed":false}]
    run: ["finish", "1", "PRD.json"]
    expect:
      exit: 0
      files: {"PRD.json": "[{\"title\":\"A\",\"completed\":true}]\n"}

  - name: passes-goes-before-completed
    cites: [stories.completed]
    level: core
    files:
      prd.json: |
        [{"title":"A","completed":false,"passes":true}]
    expect:
      verdict: done

  - name: added-story-gets-a-priority
    cites: [stories.add]
    level: runtime
    files:
      prd.json: |
        [{"id":"A-1","title":"A","priority":4,"passes":false}]
    before:
      - ["add", "B"]
    run: ["status"]
    expect:
      exit: 0
      contains: {"prd.json": ["\"priority\": 5"]}

  - name: version-is-the-authors-own
    cites: [version.newer]
    level: core
    files:
      prd.json: |
        {"version": 2, "stories": [{"id": "A", "passes": false}]}
    expect:
      verdict: ready
      task: A

  - name: id-is-not-the-position
    cites: [stories.id]
    level: core
    files:
      prd.json: |
        [{"id": "A", "passes": false}]
    expect:
      verdict: ready
      task: A

  - name: item-without-a-state-only-groups
    cites: [stories.nested]
    level: core
    files:
      prd.json: |
        [{"id": "A", "subtasks": [{"id": "B", "passes": true}]}]
    expect:
      verdict: done

  - name: texts-in-a-phase-beside-finished-stories
    cites: [stories.groups]
    level: core
    files:
      prd.json: |
        {"phases": [{"tasks": [{"id": "A", "passes": true}]}, {"tasks": ["Write it"]}]}
    expect:
      verdict: invalid
      diagnostics: [error unread-list 1]

  - name: mapping-as-a-dependency
    cites: [read.imported]
    level: core
    files:
      prd.json: |
        [{"id": "A", "passes": true}, {"id": "B", "passes": false, "dependsOn": [{"id": "A"}]}]
    expect:
      verdict: ready
      task: B
      diagnostics: [warning invalid-value 1]

  - name: packages-are-no-dependencies
    cites: [read.imported]
    level: core
    files:
      prd.json: |
        [{"id": "A", "passes": false, "dependencies": {"react": "^19"}}]
    expect:
      verdict: ready
      task: A
      diagnostics: [warning invalid-value 1]
