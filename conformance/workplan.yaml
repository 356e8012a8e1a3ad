format: workplan
cases:
  - name: status-progress
    cites: [read.status-words, workplan.task]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: progress
        ```
    expect:
      verdict: ready
      task: A

  - name: status-wait
    cites: [read.status-words, workplan.task]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: wait
        ```
    expect:
      verdict: blocked
      task: null

  - name: status-pending
    cites: [read.status-words, workplan.task, read.status-spelling]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: pending
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: [warning status-spelling 8]

  - name: status-in-progress-in-capitals
    cites: [read.status-words, workplan.task, read.status-spelling]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: In Progress
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: [warning status-spelling 8]

  - name: status-in-progress
    cites: [read.status-words, workplan.task, read.status-spelling]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: in-progress
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: [warning status-spelling 8]

  - name: status-review
    cites: [read.status-words, workplan.task, read.status-spelling]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: review
        ```
    expect:
      verdict: blocked
      task: null
      diagnostics: [warning status-spelling 8]

  - name: status-ready-for-qa
    cites: [read.status-words, workplan.task, read.status-spelling]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: ready_for_qa
        ```
    expect:
      verdict: blocked
      task: null
      diagnostics: [warning status-spelling 8]

  - name: status-done-in-capitals
    cites: [read.status-words, workplan.task, read.status-spelling]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: DONE
        ```
    expect:
      verdict: ready
      action: close-plan
      task: null
      diagnostics: [warning status-spelling 8]

  - name: status-completed
    cites: [read.status-words, workplan.task, read.status-spelling]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: completed
        ```
    expect:
      verdict: ready
      action: close-plan
      task: null
      diagnostics: [warning status-spelling 8]

  - name: status-cancelled
    cites: [read.status-words, workplan.task, read.status-spelling]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: cancelled
        ```
    expect:
      verdict: ready
      action: close-plan
      task: null
      diagnostics: [warning status-spelling 8]

  - name: status-todo-with-spaces
    cites: [read.status-words, workplan.task, read.status-spelling]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: " todo "
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: [warning status-spelling 8]

  - name: plan-status-synonym
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: in progress
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: [warning status-spelling 4]

  - name: unknown-plan-status
    cites: [workplan.status, read.native]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: actve
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unknown-status 4"]

  - name: unknown-status
    cites: [read.native]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: dnoe
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unknown-status 8"]

  - name: status-is-a-boolean
    cites: [read.native]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: true
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unknown-status 8"]

  - name: status-is-empty
    cites: [workplan.task]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: 
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unknown-status 8"]

  - name: task-without-status
    cites: [workplan.task]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error missing-key 7"]

  - name: task-without-id
    cites: [workplan.task]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        status: done
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error missing-key 7"]

  - name: blank-id
    cites: [read.schema]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: " "
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error invalid-value 7"]

  - name: empty-task-fence
    cites: [workplan.task]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```task
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unreadable-item 10"]

  - name: list-in-a-task-fence
    cites: [workplan.task]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```task
        - id: B
          status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unreadable-item 10"]

  - name: frontmatter-without-id
    cites: [workplan.frontmatter]
    level: core
    files:
      plan.md: |
        ---
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error missing-key 2"]

  - name: frontmatter-without-title
    cites: [workplan.frontmatter]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error missing-key 2"]

  - name: frontmatter-without-status
    cites: [workplan.frontmatter]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error missing-key 2"]

  - name: no-frontmatter
    cites: [read.frontmatter]
    level: core
    files:
      plan.md: |
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error missing-frontmatter 1"]

  - name: unclosed-frontmatter
    cites: [read.frontmatter]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unclosed-frontmatter 1"]

  - name: blank-line-before-frontmatter
    cites: [read.frontmatter]
    level: core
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
    expect:
      verdict: ready
      task: A

  - name: colon-in-an-unquoted-title
    cites: [read.yaml]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan: part two
        status: active
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error yaml-syntax 3"]

  - name: no-tasks
    cites: [model.no-tasks]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        Nothing here.
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error no-tasks 1"]

  - name: empty-file
    cites: [read.frontmatter]
    level: core
    files:
      plan.md: ""
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unknown-format 1"]

  - name: unknown-keys
    cites: [version.unknown-keys, read.schema]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        created: 2026-01-29
        owner: ann
        $schema: x.json
        status: active
        ---
        ```task
        id: A
        status: todo
        state_hub_task_id: 7
        extra: {a: [1, 2]}
        ```
    expect:
      verdict: ready
      task: A

  - name: null-optional-keys
    cites: [read.schema]
    level: core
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
        depends_on:
        checks: ~
        priority: null
        ```
    expect:
      verdict: ready
      task: A

  - name: optional-no-is-text
    cites: [read.yaml, read.schema]
    level: core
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
        optional: no
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error invalid-value 9"]

  - name: check-is-not-text
    cites: [read.schema]
    level: core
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
        checks:
          - npm test
          - true
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error invalid-value 11"]

  - name: status-twice
    cites: [read.duplicate-key]
    level: core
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
        status: done
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error duplicate-key 9"]

  - name: broken-task-yaml
    cites: [read.yaml]
    level: core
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
        title: Fix: this
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error yaml-syntax 9"]

  - name: second-yaml-document
    cites: [read.yaml]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: done
        ---
        id: B
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error yaml-syntax 9"]

  - name: check-that-starts-with-a-bang
    cites: [read.yaml]
    level: core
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
        checks:
          - ! grep TODO x
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error yaml-syntax 10"]

  - name: open-subtasks-are-not-read
    cites: [read.unread]
    level: core
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        subtasks:
          - id: B
            status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unread-list 10"]

  - name: path-that-cannot-be-claimed
    cites: [read.schema]
    level: core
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
        paths: [/src]
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: [warning invalid-value 9]

  - name: fence-on-one-line
    cites: [workplan.near-miss]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```task id: B status: todo```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error near-miss-fence 10"]

  - name: flow-mapping
    cites: [read.yaml]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        {id: A, status: todo}
        ```
    expect:
      verdict: ready
      task: A

  - name: block-scalar-and-anchor
    cites: [read.yaml]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: &id A
        status: todo
        title: *id
        checks:
          - |
            npm ci
            npm test
        ```
    expect:
      verdict: ready
      task: A
      output: {task: {title: A}}

  - name: duplicate-id
    cites: [read.native]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        status: done
        ```
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error duplicate-id 11"]

  - name: number-and-text-are-one-id
    cites: [read.ids]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: 1
        status: done
        ```
        ```task
        id: "1"
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error duplicate-id 11"]

  - name: leading-zeros-stay
    cites: [read.ids]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: 7
        status: done
        ```
        ```task
        id: 007
        status: todo
        depends_on: 7
        ```
    expect:
      verdict: ready
      task: "007"

  - name: trailing-zeros-stay
    cites: [read.ids]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: 1.1
        status: done
        ```
        ```task
        id: 2
        status: todo
        depends_on: [1.10]
        ```
        ```task
        id: 1.10
        status: todo
        ```
    expect:
      verdict: ready
      task: "1.10"

  - name: id-like-an-object-key
    cites: [read.ids]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: constructor
        status: todo
        depends_on: __proto__
        ```
        ```task
        id: __proto__
        status: done
        ```
    expect:
      verdict: ready
      task: constructor

  - name: dependency-key-dependson
    cites: [read.dependencies]
    level: core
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
        dependsOn: [B]
        ```
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: B

  - name: dependency-key-dependencies
    cites: [read.dependencies]
    level: core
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
        dependencies: [B]
        ```
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: B

  - name: dependency-key-blocked-by
    cites: [read.dependencies]
    level: core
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
        blocked_by: [B]
        ```
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: B

  - name: two-dependency-keys
    cites: [read.dependencies]
    level: core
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
        depends_on: B
        blocked_by: C
        ```
        ```task
        id: B
        status: done
        ```
        ```task
        id: C
        status: todo
        ```
    expect:
      verdict: ready
      task: C

  - name: unknown-dependency
    cites: [read.native, diagnostics.line]
    level: core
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
        depends_on:
          - Z
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unknown-dependency 10"]

  - name: depends-on-itself
    cites: [model.cycle]
    level: core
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
        depends_on: A
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error dependency-cycle 9"]

  - name: cycle-of-three
    cites: [model.cycle]
    level: core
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
        depends_on: C
        ```
        ```task
        id: B
        status: todo
        depends_on: A
        ```
        ```task
        id: C
        status: todo
        depends_on: B
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error dependency-cycle 9"]

  - name: cycle-among-done-tasks
    cites: [model.cycle]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        depends_on: B
        ```
        ```task
        id: B
        status: done
        depends_on: A
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error dependency-cycle 9"]

  - name: diamond-is-no-cycle
    cites: [model.cycle]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: D
        status: todo
        depends_on: [B, C]
        ```
        ```task
        id: B
        status: todo
        depends_on: A
        ```
        ```task
        id: C
        status: todo
        depends_on: A
        ```
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A

  - name: near-miss-key
    cites: [read.near-miss]
    level: diagnostics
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
        depend_on: [B]
        ```
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: [warning near-miss-key 9]

  - name: near-miss-of-a-required-key
    cites: [read.near-miss]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: A
        stauts: done
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error missing-key 8"]

  - name: title-after-task
    cites: [workplan.title]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ## Task: Build it
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A
      output: {task: {title: Build it}}

  - name: title-after-id-and-dash
    cites: [workplan.title]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ## T01 - Build it
        ```task
        id: T01
        status: todo
        ```
    expect:
      verdict: ready
      task: T01
      output: {task: {title: Build it}}

  - name: title-after-the-end-of-the-id
    cites: [workplan.title]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ## T01: Build it
        ```task
        id: WP-T01
        status: todo
        ```
    expect:
      verdict: ready
      task: WP-T01
      output: {task: {title: Build it}}

  - name: title-underlined
    cites: [workplan.title]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        Build it
        ---
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A
      output: {task: {title: Build it}}

  - name: title-starts-like-the-id
    cites: [workplan.title]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ## Add a form
        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A
      output: {task: {title: Add a form}}

  - name: title-without-a-heading
    cites: [workplan.title]
    level: diagnostics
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
    expect:
      verdict: ready
      task: A
      output: {task: {title: A}}

  - name: title-key-wins
    cites: [workplan.title]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ## Heading
        ```task
        id: A
        status: todo
        title: Key
        ```
    expect:
      verdict: ready
      task: A
      output: {task: {title: Key}}

  - name: tilde-fence
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ~~~task
        id: A
        status: todo
        ~~~
    expect:
      verdict: ready
      task: A

  - name: long-fence
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        `````task
        id: A
        status: todo
        `````
    expect:
      verdict: ready
      task: A

  - name: more-words-after-task
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ``` task yaml
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A

  - name: fence-in-a-list
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        1. First

           ```task
           id: A
           status: todo
           ```
    expect:
      verdict: ready
      task: A

  - name: fence-in-a-quote
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        > ```task
        > id: A
        > status: todo
        > ```
    expect:
      verdict: ready
      task: A

  - name: fence-after-details-and-a-blank-line
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        <details>

        ```task
        id: A
        status: todo
        ```

        </details>
    expect:
      verdict: ready
      task: A

  - name: no-final-line-end
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |-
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

  - name: example-in-a-fence
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ````markdown
        ```task
        id: B
        status: todo
        ```
        ````
    expect:
      verdict: done
      task: null

  - name: task-in-indented-code
    cites: [workplan.fence, workplan.near-miss]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```

            ```task
            id: B
            status: todo
            ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error near-miss-fence 11"]

  - name: example-in-a-comment
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        <!--
        ```task
        id: B
        status: todo
        ```
        -->
    expect:
      verdict: done
      task: null

  - name: boxes-are-not-tasks
    cites: [workplan.fence]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        - [ ] a note
    expect:
      verdict: done
      task: null

  - name: cut-off-in-a-task
    cites: [workplan.unclosed]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```task
        id: B
        status: done
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unclosed-fence 10"]

  - name: cut-off-in-the-opening-line
    cites: [doubt.cut]
    level: core
    profiles: [doubts]
    files:
      plan.md: |-
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```ta
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unclosed-fence 10"]

  - name: closing-line-missing-before-a-task
    cites: [workplan.unclosed]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```task
        id: B
        status: done

        ```task
        id: C
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unclosed-fence 10"]

  - name: fence-ended-by-its-list-item
    cites: [workplan.unclosed]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        - ```task
          id: B
          status: done

        Text
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error unclosed-fence 10"]

  - name: hidden-by-an-open-comment
    cites: [workplan.hidden]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        <!-- later
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error hidden-task 10"]

  - name: hidden-until-a-later-comment-ends
    cites: [workplan.hidden]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        <!-- later
        ```task
        id: B
        status: todo
        ```
        <!-- note -->
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error hidden-task 10"]

  - name: hidden-by-an-open-fence
    cites: [workplan.hidden]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```sh
        npm test

        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error hidden-task 10"]

  - name: hidden-by-an-open-tilde-fence
    cites: [workplan.hidden]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ~~~
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error hidden-task 10"]

  - name: hidden-by-an-html-block
    cites: [workplan.hidden]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        <details>
        ```task
        id: B
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error hidden-task 10"]

  - name: near-miss-fence-capital
    cites: [workplan.near-miss]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```Task
        id: B
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error near-miss-fence 10"]

  - name: near-miss-fence-plural
    cites: [workplan.near-miss]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```tasks
        id: B
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error near-miss-fence 10"]

  - name: near-miss-fence-typing-mistake
    cites: [workplan.near-miss]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```taks
        id: B
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error near-miss-fence 10"]

  - name: near-miss-fence-second-word
    cites: [workplan.near-miss]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```yaml task
        id: B
        status: todo
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error near-miss-fence 10"]

  - name: near-miss-fence-without-a-task
    cites: [workplan.near-miss]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```tasks
        not done
        ```
    expect:
      verdict: done
      task: null
      diagnostics: [warning near-miss-fence 10]

  - name: task-in-a-yaml-fence
    cites: [model.doubt]
    level: core
    profiles: [doubts]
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
        ```yaml
        id: B
        status: todo
        ```
    expect:
      verdict: ready
      task: A
      diagnostics: [warning near-miss-fence 10]

  - name: task-in-a-fences-title
    cites: [workplan.near-miss]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```yaml title="task config"
        id: B
        status: todo
        ```
    expect:
      verdict: done
      task: null

  - name: two-backticks
    cites: [workplan.near-miss]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ``task
        id: B
        status: todo
        ``
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error near-miss-fence 10"]

  - name: merge-conflict
    cites: [read.conflict]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        <<<<<<< HEAD
        =======
        ```task
        id: B
        status: done
        ```
        >>>>>>> other
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error merge-conflict 10"]

  - name: merge-conflict-shown-in-a-fence
    cites: [doubt.shown-conflict]
    level: core
    profiles: [doubts]
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: A
        status: done
        ```
        ```diff
        <<<<<<< a
        =======
        >>>>>>> b
        ```
    expect:
      verdict: done
      task: null

  - name: crlf-and-bom
    cites: [read.encoding]
    level: core
    files:
      plan.md: "\uFEFF---\r\nid: WP\r\ntitle: Plan\r\nstatus: active\r\n---\r\n## Überblick 日本語\r\n```task\r\nid: Ä\r\nstatus: todo\r\n```\r\n"
    expect:
      verdict: ready
      task: Ä

  - name: cr-only
    cites: [read.encoding]
    level: core
    files:
      plan.md: "---\rid: WP\rtitle: Plan\rstatus: active\r---\r## Überblick 日本語\r```task\rid: Ä\rstatus: todo\r```\r"
    expect:
      verdict: ready
      task: Ä

  - name: utf-16-little-endian
    cites: [read.encoding]
    level: core
    files:
      plan.md:
        base64: //4tAC0ALQAKAGkAZAA6ACAAVwBQAAoAdABpAHQAbABlADoAIABQAGwAYQBuAAoAcwB0AGEAdAB1AHMAOgAgAGEAYwB0AGkAdgBlAAoALQAtAC0ACgAjACMAIADcAGIAZQByAGIAbABpAGMAawAgAOVlLGeeigoAYABgAGAAdABhAHMAawAKAGkAZAA6ACAAxAAKAHMAdABhAHQAdQBzADoAIAB0AG8AZABvAAoAYABgAGAACgA=
    expect:
      verdict: ready
      task: Ä

  - name: utf-16-big-endian
    cites: [read.encoding]
    level: core
    files:
      plan.md:
        base64: /v8ALQAtAC0ACgBpAGQAOgAgAFcAUAAKAHQAaQB0AGwAZQA6ACAAUABsAGEAbgAKAHMAdABhAHQAdQBzADoAIABhAGMAdABpAHYAZQAKAC0ALQAtAAoAIwAjACAA3ABiAGUAcgBiAGwAaQBjAGsAIGXlZyyKngAKAGAAYABgAHQAYQBzAGsACgBpAGQAOgAgAMQACgBzAHQAYQB0AHUAcwA6ACAAdABvAGQAbwAKAGAAYABgAAo=
    expect:
      verdict: ready
      task: Ä

  - name: latin-1
    cites: [read.encoding]
    level: core
    files:
      plan.md:
        base64: LS0tCmlkOiBXUAp0aXRsZTogUGxhbgpzdGF0dXM6IGRvbmUKLS0tCkNhZukKYGBgdGFzawppZDogQQpzdGF0dXM6IGRvbmUKYGBgCg==
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error encoding 6"]

  - name: zeros-after-a-crash
    cites: [read.encoding]
    level: core
    files:
      plan.md:
        base64: LS0tCmlkOiBXUAp0aXRsZTogUGxhbgpzdGF0dXM6IGRvbmUKLS0tCmBgYHRhc2sKaWQ6IEEKc3RhdHVzOiBkb25lCmBgYAoAAAAA
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error encoding 10"]

  - name: too-many-bytes
    cites: [read.limits]
    level: diagnostics
    optional: true
    files:
      plan.md:
        head: |
          ---
          id: WP
          title: Plan
          status: done
          ---
          ```task
          id: A
          status: done
          ```
        repeat: |
          0123456789abcde
        times: 2097152
        tail: ""
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error limit-exceeded 1"]

  - name: too-deep-quotes
    cites: [read.limits]
    level: diagnostics
    optional: true
    files:
      plan.md:
        head: |
          ---
          id: WP
          title: Plan
          status: done
          ---
          ```task
          id: A
          status: done
          ```
        repeat: "> "
        times: 101
        tail: |
          text
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error limit-exceeded 10"]

  - name: too-many-yaml-nodes
    cites: [read.limits]
    level: diagnostics
    optional: true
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
        x: [&a [1, 1, 1, 1, 1, 1, 1, 1, 1, 1], &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a], &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b], &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c], &e [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]]
        ```
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error limit-exceeded 9"]

  - name: too-many-colons-in-a-yaml-list
    cites: [read.limits]
    level: diagnostics
    optional: true
    files:
      plan.md:
        head: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\nx: ["
        repeat: "a: "
        times: 5000
        tail: "b]\n```\n"
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error limit-exceeded 9"]

  - name: yaml-aliases-expand-too-far
    cites: [read.limits]
    level: diagnostics
    optional: true
    files:
      plan.md:
        head: "---\nid: WP\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\nx: [&a [1, 1, 1, 1, 1, 1, 1, 1], &b [*a, *a, *a, *a, *a, *a, *a, *a], &c [*b, *b, *b, *b, *b, *b, *b, *b]"
        repeat: ", *c"
        times: 40
        tail: "]\n```\n"
    expect:
      verdict: invalid
      task: null
      diagnostics: ["error limit-exceeded 9"]

  - name: version-is-the-authors-own
    cites: [version.newer]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        version: 2
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
    expect:
      verdict: ready
      task: A

  - name: priority-with-a-suffix
    cites: [read.priority]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        priority: P7
        ```

        ## B

        ```task
        id: B
        status: todo
        priority: P4
        ```

        ## C

        ```task
        id: C
        status: todo
        priority: P0-Critical
        ```
    expect:
      verdict: ready
      task: C

  - name: add-takes-every-priority-that-is-read
    cites: [read.priority, change.add]
    level: runtime
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        priority: P7
        ```
    before:
      - ["add", "b", "--id", "B", "--priority", "P4"]
    run: ["next"]
    expect:
      verdict: ready
      task: B

  - name: dependency-that-is-no-id
    cites: [read.dependencies]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        depends_on: [true]
        ```
    expect:
      verdict: invalid
      diagnostics: ["error invalid-value 12", "error unknown-dependency 12"]

  - name: status-is-true
    cites: [read.status-words]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: true
        ```
    expect:
      verdict: invalid
      diagnostics: ["error unknown-status 11"]

  - name: status-is-empty-text
    cites: [read.status-words]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: ""
        ```
    expect:
      verdict: invalid
      diagnostics: ["error unknown-status 11"]

  - name: tag-outside-the-core-schema
    cites: [read.yaml]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: done
        checks: !!shell grep x
        ```
    expect:
      verdict: invalid
      diagnostics: ["error yaml-syntax 12"]

  - name: open-work-between-two-texts
    cites: [read.unread]
    level: core
    profiles: [doubts]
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
        bugs: [one, {id: B, status: open}, two]
        ```
    expect:
      verdict: invalid
      diagnostics: ["error unread-list 12"]

  - name: a-quote-ends-its-fence-and-the-file-goes-on
    cites: [doubt.cut]
    level: core
    profiles: [doubts]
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

        > ```sh
        > make

        The end.
    expect:
      verdict: done

  - name: tildes-after-a-task-are-a-cut
    cites: [doubt.cut]
    level: core
    profiles: [doubts]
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

        ~~
    expect:
      verdict: invalid
      diagnostics: ["error cut-off 14"]

  - name: a-plan-status-with-a-dash-at-its-end
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done-
        ---

        ## A

        ```task
        id: A
        status: done
        ```
    expect:
      verdict: invalid
      diagnostics: ["error unknown-status 4"]

  - name: a-flow-key-on-the-line-of-its-own-key
    cites: [read.yaml-corners]
    level: diagnostics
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
        note: [a]: b
        ```
    expect:
      verdict: invalid
      diagnostics: ["error yaml-syntax 12"]

  - name: newer-protocol
    cites: [version.newer]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        loopfile: 2
        ---

        ```task
        id: A
        status: done
        ```
    expect:
      verdict: invalid
      diagnostics: [error unsupported-version 5]

  - name: protocol-is-named
    cites: [version.newer]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        loopfile: 1
        ---

        ```task
        id: A
        status: done
        ```
    expect:
      verdict: done

  - name: text-before-frontmatter
    cites: [read.frontmatter]
    level: core
    files:
      plan.md: |
        Hello

        ---
        id: P
        title: Plan
        status: done
        ---

        ```task
        id: A
        status: done
        ```
    expect:
      verdict: invalid
      diagnostics: [error missing-frontmatter 1]

  - name: frontmatter-ends-with-dots
    cites: [read.frontmatter]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: done
        ...
        ```task
        id: A
        status: done
        ```
    expect:
      verdict: done

  - name: passes-is-the-text-false
    cites: [read.passes-text]
    level: core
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
        passes: "false"
        ```
    expect:
      verdict: ready
      task: A
      action: work
      diagnostics: [warning closed-over-open 4, warning passes-text 10, warning passes-mismatch 10]

  - name: passes-is-a-word-for-done
    cites: [read.passes-text]
    level: core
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
        passes: Passing
        ```
    expect:
      verdict: done
      diagnostics: [warning passes-text 10]

  - name: no-is-an-id
    cites: [read.yaml]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: no
        status: todo
        ```
    expect:
      verdict: ready
      task: "no"
      action: work

  - name: a-date-is-an-id
    cites: [read.yaml]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: 2026-01-29
        status: todo
        ```
    expect:
      verdict: ready
      task: "2026-01-29"
      action: work

  - name: none-is-no-dependency
    cites: [read.dependencies]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: A
        status: todo
        depends_on: None
        blocked_by: n/a
        dependsOn: ""
        ```
    expect:
      verdict: ready
      task: A
      action: work

  - name: none-in-a-list-is-an-id
    cites: [read.dependencies]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: A
        status: todo
        depends_on: [none]
        ```
    expect:
      verdict: invalid
      diagnostics: [error unknown-dependency 10]

  - name: recheck-may-be-anything
    cites: [read.schema]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        protect: 5
        ---

        ```task
        id: A
        status: todo
        recheck: never
        ```
    expect:
      verdict: ready
      task: A
      action: work
      diagnostics: [warning invalid-value 5, warning invalid-value 11]

  - name: underlined-heading-is-no-conflict
    cites: [read.conflict]
    level: core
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

        Title
        =======
    expect:
      verdict: done

  - name: example-in-pre
    cites: [workplan.hidden]
    level: core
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

        <pre>
        ```task
        id: B
        status: todo
        ```
        </pre>
    expect:
      verdict: done

  - name: hidden-in-a-script
    cites: [workplan.hidden]
    level: core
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

        <script>
        ```task
        id: B
        status: todo
        ```
        </script>
    expect:
      verdict: invalid
      diagnostics: [error hidden-task 18]

  - name: opening-line-inside-a-task
    cites: [workplan.unclosed]
    level: core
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

        ```task
        id: B
        status: done
        notes: |
            ```task
        ```
    expect:
      verdict: invalid
      diagnostics: [error unclosed-fence 18]

  - name: longer-task-fence-shows-a-task
    cites: [workplan.unclosed]
    level: core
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

        ````task
        id: B
        status: done
        notes: |
          ```task
        ````
    expect:
      verdict: done

  - name: near-miss-fence-wrong-letter
    cites: [workplan.near-miss]
    level: core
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

        ```tesk
        id: B
        status: done
        ```
    expect:
      verdict: invalid
      diagnostics: [error near-miss-fence 18]

  - name: status-without-an-id-is-no-task
    cites: [workplan.near-miss]
    level: core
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

        ```yaml
        name: B
        status: todo
        ```
    expect:
      verdict: done

  - name: done-task-in-a-yaml-fence
    cites: [workplan.near-miss]
    level: core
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

        ```yaml
        id: B
        status: done
        ```
    expect:
      verdict: done
      diagnostics: [warning near-miss-fence 18]

  - name: keys-in-a-json-fence
    cites: [workplan.near-miss]
    level: core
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

        ```json
        {"id": "B", "status": "todo"}
        ```
    expect:
      verdict: done

  - name: file-named-twice
    cites: [model.several]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: A
        status: todo
        ```
    run: [next, plan.md, plan.md]
    expect:
      verdict: ready
      task: A
      action: work

  - name: report-on-a-plan-to-close
    cites: [cli.report]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: A
        status: done
        ```
    run: [check-done, plan.md]
    expect:
      verdict: ready
      task: null
      action: close-plan

  - name: finished-and-archived
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: archived
        ---

        ```task
        id: A
        status: done
        ```
    expect:
      verdict: done

  - name: plan-cancelled-is-on-hold
    cites: [workplan.status]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: cancelled
        ---

        ```task
        id: A
        status: done
        ```
    expect:
      verdict: blocked

  - name: quoted-task-in-a-paragraph
    cites: [workplan.near-miss]
    level: core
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

        Write \`\`\`task id: B status: todo\`\`\` or ``task id: B status: todo``.
    expect:
      verdict: done

  - name: task-between-two-rules
    cites: [workplan.near-miss]
    level: core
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

        ---
        id: B
        status: todo
        ---
    expect:
      verdict: invalid
      diagnostics: [error near-miss-fence 13, error open-status 14]

  - name: passes-goes-before-needs-human
    cites: [read.passes]
    level: core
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
        passes: false
        needs_human: true
        ```
    expect:
      verdict: blocked
      diagnostics: [warning closed-over-open 4, warning passes-mismatch 10]

  - name: infinity-is-no-priority
    cites: [read.schema]
    level: core
    files:
      plan.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: A
        status: todo
        priority: .inf
        ```
    expect:
      verdict: invalid
      diagnostics: [error invalid-value 10]

  - name: warns-of-a-closed-plan-with-open-work
    cites: [read.warnings]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: done
        ---
        ```task
        id: late
        status: todo
        ```
    expect: { verdict: ready, task: late, diagnostics: [warning closed-over-open 4] }

  - name: warns-of-a-recheck-that-is-text
    cites: [read.warnings]
    level: diagnostics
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
        recheck: never
        ```
    expect: { verdict: ready, task: A, diagnostics: [warning invalid-value 9] }

  - name: warns-of-a-path-that-cannot-be-claimed
    cites: [read.warnings]
    level: diagnostics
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
        paths: [../src]
        ```
    expect: { verdict: ready, task: A, diagnostics: [warning invalid-value 9] }

  - name: warns-of-a-fence-that-is-nearly-a-task
    cites: [read.warnings]
    level: diagnostics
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
        ```tasks
        make all
        ```
    expect: { verdict: ready, task: A, diagnostics: [warning near-miss-fence 10] }

  - name: warns-of-another-word-for-the-plans-status
    cites: [read.status-spelling]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: in_progress
        ---
        ```task
        id: A
        status: todo
        ```
    expect: { verdict: ready, task: A, diagnostics: [warning status-spelling 4] }

  - name: a-broken-task-may-be-the-dependency
    cites: [read.all-problems]
    level: diagnostics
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
        depends_on: [B]
        ```
        ```task
        id: B
        status: todo
        title: a: b
        ```
    expect: { verdict: invalid, diagnostics: [error yaml-syntax 14] }

  - name: no-is-text
    cites: [read.yaml-corners]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        id: no
        status: todo
        title: yes
        ```
    expect: { verdict: ready, task: "no", output: { task: { title: "yes" } } }

  - name: dates-and-clock-times-are-text
    cites: [read.yaml-corners]
    level: diagnostics
    files:
      plan.md: |
        ---
        id: WP
        title: Plan
        status: active
        ---
        ```task
        { id: 2026-01-29, status: todo, title: 10:30 }
        ```
    expect: { verdict: ready, task: "2026-01-29", output: { task: { title: "10:30" } } }

  - name: a-merge-key-merges-nothing
    cites: [read.yaml-corners]
    level: diagnostics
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
        <<: { needs_human: true }
        ```
    expect: { verdict: ready, task: A }
