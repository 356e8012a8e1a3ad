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
