format: workplan
cases:
  - name: each-side-finishes-a-task
    cites: [merge.tasks]
    level: runtime
    files:
      base.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        ```

        ## C

        ```task
        id: C
        status: todo
        ```
      ours.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        ```

        ## C

        ```task
        id: C
        status: todo
        ```
      theirs.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: done
        ```

        ## C

        ```task
        id: C
        status: todo
        ```
    run: [merge-driver, base.md, ours.md, theirs.md, plan.md]
    expect:
      files:
        ours.md: |
          ---
          id: P
          title: Plan
          status: active
          ---

          Keep money in cents.

          ## A

          ```task
          id: A
          status: done
          ```

          ## B

          ```task
          id: B
          status: done
          ```

          ## C

          ```task
          id: C
          status: todo
          ```

  - name: each-side-adds-a-task
    cites: [merge.tasks]
    level: runtime
    files:
      base.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```
      ours.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
      theirs.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## C

        ```task
        id: C
        status: todo
        ```
    run: [merge-driver, base.md, ours.md, theirs.md, plan.md]
    expect:
      files:
        ours.md: |
          ---
          id: P
          title: Plan
          status: active
          ---

          Keep money in cents.

          ## A

          ```task
          id: A
          status: todo
          ```

          ## B

          ```task
          id: B
          status: todo
          ```

          ## C

          ```task
          id: C
          status: todo
          ```

  - name: different-states
    cites: [merge.conflict]
    level: runtime
    files:
      base.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
      ours.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
      theirs.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: blocked
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
    run: [merge-driver, base.md, ours.md, theirs.md, plan.md]
    expect:
      exit: 1
      contains:
        ours.md: ["<<<<<<<", "======="]

  - name: one-id-for-two-new-tasks
    cites: [merge.conflict]
    level: runtime
    files:
      base.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```
      ours.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: make
        ```
      theirs.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        checks: npm test
        ```
    run: [merge-driver, base.md, ours.md, theirs.md, plan.md]
    expect:
      exit: 1
      contains:
        ours.md: ["<<<<<<<", "======="]

  - name: finished-here-and-changed-there
    cites: [merge.conflict]
    level: runtime
    files:
      base.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        priority: low
        assignee: ann
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
      ours.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: done
        priority: low
        assignee: ann
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
      theirs.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        priority: low
        assignee: ann
        checks: make
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
    run: [merge-driver, base.md, ours.md, theirs.md, plan.md]
    expect:
      exit: 1
      contains:
        ours.md: ["<<<<<<<", "======="]

  - name: text-beside-a-removed-task
    cites: [merge.text]
    level: runtime
    files:
      base.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
      ours.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in cents.

        ## B

        ```task
        id: B
        status: todo
        ```
      theirs.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        Keep money in whole cents.

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
    run: [merge-driver, base.md, ours.md, theirs.md, plan.md]
    expect:
      files:
        ours.md: |
          ---
          id: P
          title: Plan
          status: active
          ---

          Keep money in whole cents.

          ## B

          ```task
          id: B
          status: todo
          ```

  - name: removed-here-and-made-required-there
    cites: [merge.moved]
    level: runtime
    files:
      base.md: |
        ## Work

        - [x] Login

        ## Future

        - [ ] Export
        - [ ] Dark mode
      ours.md: |
        ## Work

        - [x] Login

        ## Future

        - [ ] Dark mode
      theirs.md: |
        ## Work

        - [x] Login
        - [ ] Export

        ## Future

        - [ ] Dark mode
    run: ["merge-driver", "base.md", "ours.md", "theirs.md", "TODO.md"]
    expect:
      exit: 1
      contains:
        ours.md: ["<<<<<<<", "======="]

  - name: archived-here-and-added-to-there
    cites: [merge.new-work]
    level: runtime
    files:
      base.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      ours.md: |
        ---
        id: P
        title: Plan
        status: archived
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      theirs.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["merge-driver", "base.md", "ours.md", "theirs.md", "plan.md"]
    expect:
      exit: 1
      contains:
        ours.md: ["<<<<<<<", "======="]

  - name: closed-here-and-added-to-there
    cites: [merge.new-work]
    level: runtime
    files:
      base.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        ```
      ours.md: |
        ---
        id: P
        title: Plan
        status: done
        ---

        ## A

        ```task
        id: A
        status: done
        ```
      theirs.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ## A

        ```task
        id: A
        status: todo
        ```

        ## B

        ```task
        id: B
        status: todo
        ```
    run: ["merge-driver", "base.md", "ours.md", "theirs.md", "plan.md"]
    expect:
      exit: 0
      files:
        ours.md: |
          ---
          id: P
          title: Plan
          status: active
          ---

          ## A

          ```task
          id: A
          status: done
          ```

          ## B

          ```task
          id: B
          status: todo
          ```

  - name: renumbered-here-and-annotated-there
    cites: [merge.identity]
    level: runtime
    files:
      base.md: |
        - [ ] T001 Drop the table
      ours.md: |
        - [ ] T001 Add the index
        - [ ] T002 Drop the table
      theirs.md: |
        - [ ] T001 Drop the table
          - Take a backup first
    run: ["merge-driver", "base.md", "ours.md", "theirs.md", "TODO.md"]
    expect:
      exit: 1
      contains:
        ours.md: ["<<<<<<<", "======="]

  - name: two-rewordings-of-one-item
    cites: [merge.identity]
    level: runtime
    files:
      base.md: |
        - [ ] Write parser
        - [ ] Ship
      ours.md: |
        - [ ] Write the CSV parser
        - [ ] Ship
      theirs.md: |
        - [ ] Write the JSON parser
        - [ ] Ship
    run: ["merge-driver", "base.md", "ours.md", "theirs.md", "TODO.md"]
    expect:
      exit: 1
      contains:
        ours.md: ["<<<<<<<", "======="]
