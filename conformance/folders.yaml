format: workplan
cases:
  - name: two-before-ten
    cites: [folder.order]
    level: core
    files:
      workplans/10.md: "---\nid: X\ntitle: Plan\nstatus: active\n---\n```task\nid: X\nstatus: todo\n```\n"
      workplans/2.md: "---\nid: Y\ntitle: Plan\nstatus: active\n---\n```task\nid: Y\nstatus: todo\n```\n"
    run: [next, workplans/2.md, workplans/10.md]
    expect: { verdict: ready, task: "Y" }

  - name: priority-before-path
    cites: [folder.order]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\npriority: low\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: S\nstatus: todo\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: ready, task: S }

  - name: numbers-before-no-priority
    cites: [folder.order]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\npriority: 7\n---\n```task\nid: S\nstatus: todo\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: ready, task: S }

  - name: a-plan-waits-by-id
    cites: [folder.depends]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\ndepends_on: [SCHEMA]\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: S\nstatus: todo\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: ready, task: S }

  - name: a-plan-waits-by-path
    cites: [folder.depends]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\ndepends_on: workplans/s.md\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: S\nstatus: todo\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: ready, task: S }

  - name: a-plan-that-is-named-alone-waits
    cites: [folder.beside]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\ndepends_on: [SCHEMA]\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: S\nstatus: todo\n```\n"
    run: [next, workplans/a.md]
    expect: { verdict: blocked }

  - name: a-plan-that-is-named-alone-goes-on
    cites: [folder.beside]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\ndepends_on: [SCHEMA]\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/old/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: archived\n---\n```task\nid: S\nstatus: done\n```\n"
    run: [next, workplans/a.md]
    expect: { verdict: ready, task: A }

  - name: a-cancelled-plan-is-not-done
    cites: [folder.depends]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\ndepends_on: [SCHEMA]\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: cancelled\n---\n```task\nid: S\nstatus: done\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: blocked }

  - name: a-task-waits-for-one-task
    cites: [folder.depends]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\ndepends_on: SCHEMA#T\n```\n```task\nid: B\nstatus: todo\ndepends_on: SCHEMA#S\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: S\nstatus: done\n```\n```task\nid: T\nstatus: todo\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: ready, task: B }

  - name: unknown-plan
    cites: [folder.faults]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\ndepends_on: [SHEMA]\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: S\nstatus: todo\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: invalid, diagnostics: [error unknown-dependency 5] }

  - name: unknown-task
    cites: [folder.faults]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\ndepends_on: SCHEMA#X\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: S\nstatus: todo\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: invalid, diagnostics: [error unknown-dependency 9] }

  - name: two-plans-with-that-id
    cites: [folder.faults]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\ndepends_on: [SCHEMA]\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: done\n---\n```task\nid: S\nstatus: done\n```\n"
      workplans/t.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: S\nstatus: todo\n```\n"
    run: [next, workplans/t.md, workplans/s.md, workplans/a.md]
    expect: { verdict: invalid, diagnostics: [error unknown-dependency 5] }

  - name: a-cycle-through-a-task
    cites: [folder.faults]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\ndepends_on: [SCHEMA]\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: S\nstatus: todo\ndepends_on: A#A\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: invalid, diagnostics: [error dependency-cycle 5, error dependency-cycle 9] }

  - name: plans-may-take-turns
    cites: [folder.faults]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\ndepends_on: SCHEMA#S\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: active\n---\n```task\nid: T\nstatus: todo\ndepends_on: A#A\n```\n```task\nid: S\nstatus: todo\n```\n"
    run: [next, workplans/s.md, workplans/a.md]
    expect: { verdict: ready, task: S }

  - name: a-done-plan-names-a-deleted-one
    cites: [folder.faults]
    level: core
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: done\ndepends_on: [GONE]\n---\n```task\nid: A\nstatus: done\n```\n"
    run: [next, workplans/a.md]
    expect: { verdict: done }

  - name: notes
    cites: [folder.left-out]
    level: core
    profiles: [discovery]
    files:
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: done\n---\n```task\nid: S\nstatus: done\n```\n"
      workplans/notes.md: "---\ntags: [meeting]\n---\nWe met on Monday.\n"
    run: [next]
    expect: { verdict: done }

  - name: notes-with-open-work
    cites: [folder.left-out]
    level: core
    profiles: [discovery]
    files:
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: done\n---\n```task\nid: S\nstatus: done\n```\n"
      workplans/notes.md: "# Notes\n\nStatus: pending\n"
    run: [next]
    expect: { verdict: invalid, diagnostics: [error unread-file 3] }

  - name: a-cancelled-plan
    cites: [folder.left-out]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: cancelled\n---\n```task\nid: A\nstatus: todo\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: done\n---\n```task\nid: S\nstatus: done\n```\n"
    run: [next]
    expect: { verdict: done }

  - name: a-draft-is-on-hold
    cites: [folder.left-out]
    level: core
    profiles: [discovery]
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: draft\n---\n```task\nid: A\nstatus: todo\ndepends_on: X\n```\n"
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: done\n---\n```task\nid: S\nstatus: done\n```\n"
    run: [next]
    expect: { verdict: blocked, diagnostics: [warning unknown-dependency 9] }

  - name: all-finished-and-archived
    cites: [folder.left-out]
    level: core
    profiles: [discovery]
    files:
      workplans/s.md: "---\nid: SCHEMA\ntitle: Plan\nstatus: archived\n---\n```task\nid: S\nstatus: done\n```\n"
    run: [next]
    expect: { verdict: done }

  - name: history-protects-nothing
    cites: [folder.history]
    level: runtime
    base:
      workplans/jan.md: "---\nid: JAN\ntitle: Plan\nstatus: done\nprotect: [old]\n---\n```task\nid: J\nstatus: done\nchecks: test -f old\n```\n"
      workplans/feb.md: "---\nid: FEB\ntitle: Plan\nstatus: active\n---\n```task\nid: F\nstatus: todo\n```\n"
      old: ""
    files:
      workplans/jan.md: "---\nid: JAN\ntitle: Plan\nstatus: done\nprotect: [old]\n---\n```task\nid: J\nstatus: done\nchecks: test -f old\n```\n"
      workplans/feb.md: "---\nid: FEB\ntitle: Plan\nstatus: active\n---\n```task\nid: F\nstatus: todo\n```\n"
    run: [guard, --base, HEAD, --strict]
    expect: { exit: 0 }

  - name: history-may-be-deleted
    cites: [folder.history]
    level: runtime
    base:
      workplans/jan.md: "---\nid: JAN\ntitle: Plan\nstatus: done\nprotect: [old]\n---\n```task\nid: J\nstatus: done\nchecks: test -f old\n```\n"
    files:
      workplans/feb.md: "---\nid: FEB\ntitle: Plan\nstatus: active\n---\n```task\nid: F\nstatus: todo\n```\n"
    run: [guard, --base, HEAD, --strict]
    expect: { exit: 0 }

  - name: history-is-not-audited
    cites: [folder.history]
    level: runtime
    base:
      workplans/jan.md: "---\nid: JAN\ntitle: Plan\nstatus: done\nprotect: [old]\n---\n```task\nid: J\nstatus: done\nchecks: test -f old\n```\n"
    files:
      workplans/old/jan.md: "---\nid: JAN\ntitle: Plan\nstatus: done\nprotect: [old]\n---\n```task\nid: J\nstatus: done\nchecks: test -f old\n```\n"
    run: [audit, --base, HEAD, --verify]
    expect: { exit: 0, output: { tasks: [] } }

  - name: history-is-not-verified
    cites: [folder.history]
    level: runtime
    base:
      workplans/jan.md: "---\nid: JAN\ntitle: Plan\nstatus: done\nprotect: [old]\n---\n```task\nid: J\nstatus: done\nchecks: test -f old\n```\n"
    files:
      workplans/jan.md: "---\nid: JAN\ntitle: Plan\nstatus: done\nprotect: [old]\n---\n```task\nid: J\nstatus: done\nchecks: test -f old\n```\n"
    run: [verify, --base, HEAD]
    expect: { exit: 0, output: { failed: [] } }

  - name: a-moved-plan-keeps-its-receipts
    cites: [folder.moved]
    level: runtime
    files:
      workplans/a.md: "---\nid: A\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\nchecks: test -d .\n```\n"
      mover.md: "---\nid: M\ntitle: Plan\nstatus: active\n---\n```task\nid: M\nstatus: todo\nchecks: mv workplans/a.md workplans/b.md\nrecheck: false\n```\n"
    before: [[finish, A, workplans/a.md], [finish, M, mover.md]]
    run: [check-done, workplans, --verified]
    expect: { verdict: done }

  - name: the-base-has-moved-on
    cites: [folder.merge-base]
    level: runtime
    base:
      plan.md: &open "---\nid: A\ntitle: Plan\nstatus: active\n---\n```task\nid: A\nstatus: todo\n```\n"
      git.md: &git "---\nid: G\ntitle: Git\nstatus: active\n---\n```task\nid: G\nstatus: todo\nrecheck: false\nchecks: git checkout -qb ahead && sed s/A/B/ plan.md > new && mv new plan.md && git commit -qm Later plan.md && git checkout -q -\n```\n"
    files: { plan.md: *open, git.md: *git }
    before: [[finish, G, git.md]]
    run: [guard, plan.md, --base, ahead]
    expect: { exit: 0 }

  - name: a-plan-no-longer-waits
    cites: [guard.weakened]
    level: runtime
    base:
      plan.md: "---\nid: A\ntitle: Plan\nstatus: active\ndepends_on: git.md\n---\n```task\nid: A\nstatus: todo\n```\n"
      git.md: *git
    files: { plan.md: *open, git.md: *git }
    run: [guard, plan.md, --base, HEAD]
    expect: { exit: 1, output: { diagnostics: [{ change: "plan.md:dependencies" }] } }

  - name: a-draft-is-not-guarded
    cites: [folder.left-out]
    level: runtime
    profiles: [discovery]
    base:
      workplans/a.md: *open
      workplans/b.md: "---\nid: B\ntitle: Plan\nstatus: draft\n---\n```task\nid: B\nstatus: todo\n```\n"
    files:
      workplans/a.md: *open
      workplans/b.md: "---\nid: B\ntitle: Plan\nstatus: draft\n---\n"
    run: [audit, --base, HEAD]
    expect: { exit: 0 }

  - name: a-path-from-the-working-folder
    cites: [folder.depends]
    level: core
    files:
      a/a.md: |
        ---
        id: P
        title: Plan
        status: active
        depends_on: s/s.md
        ---

        ```task
        id: A
        status: todo
        ```
      s/s.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: S
        status: todo
        ```
    run: [next, a/a.md, s/s.md]
    expect:
      verdict: ready
      task: S
      action: work

  - name: a-task-waits-for-a-task-loop
    cites: [folder.depends]
    level: core
    files:
      a.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: A
        status: todo
        depends_on: s.json#S
        ```
      s.json: |
        {"version": 1, "tasks": [
          {"title": "t", "id": "S", "status": "pending"}
        ]}
    run: [next, a.md, s.json]
    expect:
      verdict: ready
      task: S
      action: work

  - name: only-tasks-wait
    cites: [folder.depends]
    level: core
    files:
      a.md: |
        ---
        id: P
        title: Plan
        status: active
        depends_on: s.md
        ---

        ```task
        id: A
        status: done
        ```
      s.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: S
        status: blocked
        ```
    run: [next, a.md, s.md]
    expect:
      verdict: ready
      task: null
      action: close-plan

  - name: a-named-draft-has-its-errors
    cites: [model.several]
    level: core
    files:
      a.md: |
        ---
        id: P
        title: Plan
        status: draft
        ---

        ```task
        id: A
        status: dnoe
        ```
      s.md: |
        ---
        id: P
        title: Plan
        status: active
        ---

        ```task
        id: S
        status: todo
        ```
    run: [next, a.md, s.md]
    expect:
      verdict: invalid
      diagnostics: [error unknown-status 9]

  - name: unnamed-plan-by-its-path
    cites: [folder.beside]
    level: core
    profiles: [discovery]
    files:
      p/a.md: |
        ---
        id: A
        title: Plan
        status: active
        depends_on: ../q/s.md
        ---
        ```task
        id: a
        status: todo
        ```
      q/s.md: |
        ---
        id: S
        title: Plan
        status: active
        ---
        ```task
        id: s
        status: todo
        ```
    expect:
      verdict: blocked

  - name: unnamed-plan-in-the-folder-around
    cites: [folder.beside]
    level: core
    profiles: [discovery]
    files:
      workplans/new/a.md: |
        ---
        id: A
        title: Plan
        status: active
        depends_on: S
        ---
        ```task
        id: a
        status: todo
        ```
      workplans/s.md: |
        ---
        id: S
        title: Plan
        status: done
        ---
        ```task
        id: s
        status: done
        ```
    expect:
      verdict: ready
      task: a
