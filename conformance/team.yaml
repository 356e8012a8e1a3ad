format: team-journal
cases:
  - name: repeat-appends-nothing
    cites: [team.append]
    level: runtime
    files:
      .loopfile/journal.jsonl: |
        {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"join","group":"g"}
    run: [team, join, g, --worker, ann]
    expect:
      output: {changed: false}
      files:
        .loopfile/journal.jsonl: |
          {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"join","group":"g"}

  - name: refusal-appends-nothing
    cites: [team.append, team.register]
    level: runtime
    files:
      .loopfile/journal.jsonl: |
        {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"join","group":"g"}
    run: [team, claim, src, --worker, ann]
    expect:
      refusal: no-workspace
      files:
        .loopfile/journal.jsonl: |
          {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"join","group":"g"}

  - name: torn-line
    cites: [team.torn]
    level: runtime
    files:
      .loopfile/journal.jsonl: |-
        {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"join","group":"g"}
        {"version":1,"at
    run: [validate]
    expect:
      diagnostics: [warning torn-line 2]

  - name: torn-line-is-dropped
    cites: [team.torn]
    level: runtime
    files:
      .loopfile/journal.jsonl: |-
        {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"join","group":"g"}
        {"version":1,"at
    before:
      - [team, join, h, --worker, ann]
    run: [validate]
    expect:
      diagnostics: []

  - name: broken-line
    cites: [team.validate]
    level: runtime
    files:
      .loopfile/journal.jsonl: |
        {
        {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"join","group":"g"}
    run: [validate]
    expect:
      diagnostics: [error json-syntax 1]
      exit: 1

  - name: unknown-entry
    cites: [team.validate]
    level: runtime
    files:
      .loopfile/journal.jsonl: |
        {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"dance"}
    run: [validate]
    expect:
      diagnostics: [error invalid-value 1]
      exit: 1

  - name: illegal-entry
    cites: [team.validate]
    level: runtime
    files:
      .loopfile/journal.jsonl: |
        {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"claim","paths":["src"]}
    run: [validate]
    expect:
      diagnostics: [error illegal-entry 1]
      exit: 1

  - name: context
    cites: [team.context]
    level: runtime
    before:
      - [team, init, --objective, Ship, --constraint, Small, --source, brief]
      - [team, note, Fact, --worker, ann]
    run: [team, context, --worker, bob]
    expect:
      output: {items: [{kind: objective, text: Ship, source: brief}, {kind: constraint, text: Small}, {text: Fact, verified: false}], nextCursor: null}

  - name: status
    cites: [team.register]
    level: runtime
    before:
      - [team, status, blocked, --worker, ann]
    run: [team, status]
    expect:
      output: {items: [{name: ann, status: blocked}]}

  - name: paths-are-normalised
    cites: [claim.paths]
    level: runtime
    before:
      - [team, register, --worker, ann]
    run: [team, claim, ./src//api/, docs\a.md, --worker, ann]
    expect:
      output: {claims: [docs/a.md, src/api]}

  - name: bad-path-empty
    cites: [claim.paths]
    level: runtime
    before:
      - [team, register, --worker, ann]
    run: [team, claim, "", --worker, ann]
    expect:
      refusal: bad-path

  - name: bad-path-absolute
    cites: [claim.paths]
    level: runtime
    before:
      - [team, register, --worker, ann]
    run: [team, claim, /etc, --worker, ann]
    expect:
      refusal: bad-path

  - name: bad-path-parent
    cites: [claim.paths]
    level: runtime
    before:
      - [team, register, --worker, ann]
    run: [team, claim, src/../x, --worker, ann]
    expect:
      refusal: bad-path

  - name: bad-path-git
    cites: [claim.paths]
    level: runtime
    before:
      - [team, register, --worker, ann]
    run: [team, claim, .git/config, --worker, ann]
    expect:
      refusal: bad-path

  - name: overlap-equal
    cites: [claim.overlap]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [team, claim, docs, src/api, --worker, bob]
    expect:
      refusal: path-held

  - name: overlap-inside
    cites: [claim.overlap]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [team, claim, docs, src/api/x.ts, --worker, bob]
    expect:
      refusal: path-held

  - name: overlap-above
    cites: [claim.overlap]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [team, claim, docs, src, --worker, bob]
    expect:
      refusal: path-held

  - name: overlap-everything
    cites: [claim.overlap]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [team, claim, docs, ".", --worker, bob]
    expect:
      refusal: path-held

  - name: pattern-claims-its-folder
    cites: [claim.paths]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/*.ts, --worker, ann]
    run: [team, claim, src/x.ts, --worker, bob]
    expect:
      refusal: path-held

  - name: damaged-journal-stops-finish
    cites: [team.validate]
    level: runtime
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
      .loopfile/journal.jsonl: |
        {
        {"version":1,"at":"2026-01-29T10:00:00Z","worker":"ann","type":"join","group":"g"}
    run: [finish, A]
    expect:
      exit: 2

  - name: reserved-name
    cites: [mail.destination]
    level: runtime
    run: [team, note, Fact, --worker, task]
    expect:
      refusal: no-worker

  - name: claim-to-verify-holds-paths
    cites: [claim.tasks]
    level: runtime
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
        checks: ["true"]
        paths: src
        ```
        ```task
        id: B
        status: todo
        paths: src
        ```
    before:
      - [next, --claim, --verified, --worker, ann]
    run: [next, --claim, --verified, --worker, bob]
    expect:
      verdict: waiting
      task: null

  - name: prefix-is-no-overlap
    cites: [claim.overlap]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [team, claim, src/api2, --worker, bob]
    expect:
      output: {claims: [src/api2]}

  - name: release
    cites: [claim.release]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
      - [team, release, src, --worker, ann]
    run: [team, claim, src/api, --worker, bob]
    expect:
      output: {claims: [src/api]}

  - name: release-anothers
    cites: [claim.release]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [team, release, src/api, --worker, bob]
    expect:
      refusal: path-held

  - name: transfer-moves-nested-claims
    cites: [claim.transfer]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
      - [team, claim, src/api/x, --worker, ann]
      - [team, transfer, src/api, --to, bob, --worker, ann]
    run: [team, status]
    expect:
      output: {items: [{claims: []}, {claims: [src/api, src/api/x]}]}

  - name: transfer-a-part
    cites: [claim.transfer]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [team, transfer, src/api/x, --to, bob, --worker, ann]
    expect:
      refusal: not-owner

  - name: transfer-without-a-workspace
    cites: [team.register]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [team, transfer, src/api, --to, cy, --worker, ann]
    expect:
      refusal: no-workspace

  - name: claimed-path-holds-a-task
    cites: [claim.tasks]
    level: runtime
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
        paths: [src/api/x.ts]
        ```
        ```task
        id: B
        status: todo
        paths: [src/**/*.ts]
        ```
        ```task
        id: C
        status: todo
        paths: [docs]
        ```
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [next, --worker, bob]
    expect:
      verdict: ready
      task: C

  - name: lease-claims-paths
    cites: [claim.tasks]
    level: runtime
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
        paths: [src/api/x.ts]
        ```
        ```task
        id: B
        status: todo
        paths: [src/**/*.ts]
        ```
        ```task
        id: C
        status: todo
        paths: [docs]
        ```
    before:
      - [next, --claim, --worker, ann]
    run: [next, --claim, --worker, bob]
    expect:
      verdict: ready
      task: C

  - name: lease-refuses-a-claim
    cites: [claim.tasks]
    level: runtime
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
        paths: [src/api/x.ts]
        ```
        ```task
        id: B
        status: todo
        paths: [src/**/*.ts]
        ```
        ```task
        id: C
        status: todo
        paths: [docs]
        ```
    before:
      - [team, register, --worker, bob]
      - [start, A, --worker, ann]
    run: [team, claim, src, --worker, bob]
    expect:
      refusal: path-held

  - name: finish-frees-paths
    cites: [claim.tasks, lease.end]
    level: runtime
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
        paths: [src/api/x.ts]
        ```
        ```task
        id: B
        status: todo
        paths: [src/**/*.ts]
        ```
        ```task
        id: C
        status: todo
        paths: [docs]
        ```
    before:
      - [start, A, --worker, ann]
      - [finish, A, --worker, ann]
    run: [next, --worker, bob]
    expect:
      verdict: ready
      task: B

  - name: check
    cites: [claim.check]
    level: runtime
    base: {}
    files:
      src/api/x.ts: |
        x
      other.ts: |
        x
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
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
    run: [team, check, --worker, ann]
    expect:
      exit: 1
      output: {outside: [{path: other.ts}]}

  - name: same-message-again
    cites: [mail.send]
    level: runtime
    before:
      - [team, register, --worker, bob]
      - [team, send, Hi, --to, bob, --id, m1, --worker, ann]
    run: [team, send, Hi, --to, bob, --id, m1, --worker, ann]
    expect:
      output: {changed: false}

  - name: same-id-other-body
    cites: [mail.send]
    level: runtime
    before:
      - [team, register, --worker, bob]
      - [team, send, Hi, --to, bob, --id, m1, --worker, ann]
    run: [team, send, Bye, --to, bob, --id, m1, --worker, ann]
    expect:
      refusal: id-taken

  - name: unknown-recipient
    cites: [mail.destination]
    level: runtime
    run: [team, send, Hi, --to, bob, --id, m1, --worker, ann]
    expect:
      refusal: unknown-worker

  - name: group
    cites: [mail.destination]
    level: runtime
    before:
      - [team, join, g, --worker, bob]
      - [team, send, Hi, --to, group:g, --id, m1, --worker, ann]
    run: [team, inbox, --worker, bob]
    expect:
      output: {items: [{id: m1, from: ann, body: Hi}]}

  - name: group-leaves-others-out
    cites: [mail.destination]
    level: runtime
    before:
      - [team, join, g, --worker, bob]
      - [team, send, Hi, --to, group:g, --id, m1, --worker, ann]
    run: [team, inbox, --worker, cy]
    expect:
      output: {items: []}

  - name: ack-skips-nothing
    cites: [mail.ack]
    level: runtime
    before:
      - [team, send, Hi, --to, task, --id, m1, --worker, ann]
      - [team, send, Ho, --to, task, --id, m2, --worker, ann]
      - [team, ack, m2, --worker, bob]
    run: [team, inbox, --worker, bob]
    expect:
      output: {items: [{id: m1}]}

  - name: ack-is-for-one-recipient
    cites: [mail.ack, mail.destination]
    level: runtime
    before:
      - [team, send, Hi, --to, task, --id, m1, --worker, ann]
      - [team, send, Ho, --to, task, --id, m2, --worker, ann]
      - [team, ack, m2, --worker, bob]
    run: [team, inbox, --worker, cy]
    expect:
      output: {items: [{id: m1}, {id: m2}]}

  - name: question-blocks-its-task
    cites: [question.blocks]
    level: runtime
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
    before:
      - [start, A, --worker, ann]
      - [team, ask, Why, --id, q, --worker, ann]
    run: [next, --worker, ann]
    expect:
      verdict: blocked
      task: null

  - name: question-blocks-no-other
    cites: [question.blocks]
    level: runtime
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
        ```task
        id: B
        status: todo
        ```
    before:
      - [start, A, --worker, ann]
      - [team, ask, Why, --id, q, --worker, ann]
    run: [next, --worker, ann]
    expect:
      verdict: ready
      task: B

  - name: answer-frees-the-task
    cites: [question.answer]
    level: runtime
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
    before:
      - [start, A, --worker, ann]
      - [team, ask, Why, --id, q, --worker, ann]
      - [team, answer, q, So, --worker, bob]
    run: [next, --worker, ann]
    expect:
      verdict: ready
      task: A

  - name: done-by-hand-over-a-question
    cites: [proof.verified]
    level: runtime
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
    before:
      - [team, ask, Why, --task, A, --worker, ann]
    run: [next, --verified]
    expect:
      verdict: blocked
      task: null

  - name: own-question
    cites: [question.answer]
    level: runtime
    before:
      - [team, ask, Why, --id, q, --worker, ann]
    run: [team, answer, q, So, --worker, ann]
    expect:
      refusal: not-allowed

  - name: human-only
    cites: [question.answer]
    level: runtime
    before:
      - [team, ask, Why, --id, q, --human-only, --worker, ann]
    run: [team, answer, q, So, --worker, bob]
    expect:
      refusal: human-only

  - name: person-answers
    cites: [question.answer]
    level: runtime
    before:
      - [team, ask, Why, --id, q, --human-only, --worker, ann]
    run: [team, answer, q, So]
    expect:
      output: {changed: true}

  - name: worker-cannot-verify
    cites: [knowledge.verified]
    level: runtime
    run: [team, note, Fact, --verified, --worker, ann]
    expect:
      refusal: human-only

  - name: reuse
    cites: [knowledge.reuse]
    level: runtime
    files:
      out: |
        built
      in: |
        one
    before:
      - [team, put, out, --input, in, --worker, ann]
    run: [team, reuse, out, --input, in, --out, copy, --worker, bob]
    expect:
      output: {sha256: 56f6e6304d02d413bb7d5d463ac5cdc58551266dc7269b467fc385815f39b913, verified: false}
      files:
        copy: |
          built

  - name: reuse-with-other-inputs
    cites: [knowledge.reuse]
    level: runtime
    files:
      out: |
        built
      in: |
        one
    before:
      - [team, put, out, --input, in, --worker, ann]
    run: [team, reuse, out, --input, v2, --worker, bob]
    expect:
      refusal: unknown-id

  - name: same-request-again
    cites: [delegate.request]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
    run: [team, delegate, Work, --id, c1, --worker, ann]
    expect:
      output: {changed: false, child: c1}

  - name: changed-request
    cites: [delegate.request]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
    run: [team, delegate, Other, --id, c1, --worker, ann]
    expect:
      refusal: id-taken

  - name: cap-on-workers
    cites: [delegate.caps]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
      - [team, delegate, Work, --id, c2, --worker, ann]
      - [team, delegate, Work, --id, c3, --worker, ann]
    run: [team, delegate, Work, --id, c4, --worker, ann]
    expect:
      refusal: cap-reached

  - name: cap-on-environments
    cites: [delegate.caps]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --environment, --worker, ann]
      - [team, delegate, Work, --id, c2, --environment, --worker, ann]
    run: [team, delegate, Work, --id, c3, --environment, --worker, ann]
    expect:
      refusal: cap-reached

  - name: cap-on-levels
    cites: [delegate.caps]
    level: runtime
    base:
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
    before:
      - [team, init, --objective, Ship, --max-workers, "9"]
      - [team, delegate, Work, --id, c1, --worker, ann]
      - [team, delegate, Work, --id, c2, --worker, c1]
      - [team, delegate, Work, --id, c3, --worker, c2]
    run: [team, delegate, Work, --id, c4, --worker, c3]
    expect:
      refusal: cap-reached

  - name: child-cannot-change-the-context
    cites: [team.context]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
    run: [team, init, --objective, Less, --worker, c1]
    expect:
      refusal: not-allowed

  - name: finish-before-acceptance
    cites: [delegate.finish]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
      - [team, register, --worker, c1]
    run: [finish, A, --worker, ann]
    expect:
      refusal: child-not-accepted

  - name: finish-after-acceptance
    cites: [delegate.finish, delegate.integrate]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
      - [team, register, --worker, c1]
      - [team, integrate, c1, --worker, ann, --, "true"]
    run: [finish, A, --worker, ann]
    expect:
      output: {state: done}

  - name: dismissed-child
    cites: [delegate.dismiss]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
      - [team, dismiss, c1]
    run: [finish, A, --worker, ann]
    expect:
      output: {state: done}

  - name: worker-cannot-dismiss
    cites: [delegate.dismiss]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
    run: [team, dismiss, c1, --worker, ann]
    expect:
      refusal: human-only

  - name: done-by-hand-over-a-child
    cites: [proof.verified]
    level: runtime
    base: {}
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
    before:
      - [team, delegate, Work, --id, c1, --task, A, --worker, ann]
    run: [next, --verified]
    expect:
      verdict: ready
      task: A
      action: verify

  - name: failing-validation
    cites: [delegate.integrate]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
      - [team, register, --worker, c1]
    run: [team, integrate, c1, --worker, ann, --, "false"]
    expect:
      refusal: check-failed

  - name: answer-voids-acceptance
    cites: [delegate.finish]
    level: runtime
    base:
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
    before:
      - [team, delegate, Work, --id, c1, --worker, ann]
      - [team, register, --worker, c1]
      - [team, integrate, c1, --worker, ann, --, "true"]
      - [team, ask, Why, --id, q, --worker, bob]
      - [team, answer, q, So]
    run: [finish, A, --worker, ann]
    expect:
      refusal: child-not-accepted

  - name: steps-go-before-successors
    cites: [delegate.propose]
    level: runtime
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
        ```task
        id: Z
        status: todo
        depends_on: [A]
        ```
      steps.json: |
        [{ "id": "S1", "title": "One", "depends_on": [] }, { "id": "S2", "title": "Two", "depends_on": ["S1"] }]
    before:
      - [start, A, --worker, ann]
      - [team, propose, steps.json, --worker, ann]
      - [finish, A, --worker, ann]
      - [finish, S1]
    run: [next]
    expect:
      verdict: ready
      task: S2

  - name: step-with-an-unknown-key
    cites: [delegate.propose]
    level: runtime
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
        ```task
        id: Z
        status: todo
        depends_on: [A]
        ```
      steps.json: |
        [{ "id": "S", "title": "One", "check": ["false"] }]
    run: [team, propose, steps.json, --task, A, --worker, ann]
    expect:
      exit: 2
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
          ```task
          id: Z
          status: todo
          depends_on: [A]
          ```

  - name: circular-steps
    cites: [delegate.propose]
    level: runtime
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
        ```task
        id: Z
        status: todo
        depends_on: [A]
        ```
      steps.json: |
        [{ "id": "S1", "title": "One", "depends_on": ["Z"] }, { "id": "S2", "title": "Two", "depends_on": ["S1"] }]
    run: [team, propose, steps.json, --task, A, --worker, ann]
    expect:
      refusal: bad-graph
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
          ```task
          id: Z
          status: todo
          depends_on: [A]
          ```

  - name: unknown-remote
    cites: [remote.no-fallback]
    level: runtime
    base:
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
    run: [next, --claim, --remote, origin]
    expect:
      verdict: invalid
      task: null
      diagnostics: [error store-error 1]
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

  - name: a-note-is-appended
    cites: [team.append]
    level: runtime
    run: [team, note, Money is in cents, --worker, ann]
    expect:
      output: { changed: true }
      contains: { .loopfile/journal.jsonl: ['"note"', '"ann"', '"Money is in cents"'] }

  - name: context-has-the-assignments
    cites: [team.context]
    level: runtime
    base: { README: "" }
    files: { README: "" }
    before:
      - [team, init, --objective, Ship]
      - [team, delegate, Build, --id, c1, --worker, ann]
      - [team, delegate, Test, --id, c2, --worker, c1]
      - [team, delegate, Document, --id, c3, --worker, ann]
      - [team, note, Fact]
    run: [team, context, --worker, c2]
    expect:
      output: { items: [{ text: Ship }, { text: Build }, { text: Test }, { text: Fact }] }

  - name: a-path-is-composed-first
    cites: [claim.paths]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, "caf\u00e9", --worker, ann]
    run: [team, claim, "cafe\u0301", --worker, bob]
    expect: { refusal: path-held }

  - name: transfer-of-anothers-path
    cites: [claim.transfer]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src, --worker, ann]
    run: [team, transfer, src, --to, bob, --worker, bob]
    expect: { exit: 1 }

  - name: transfer-from-under-an-own-claim
    cites: [claim.transfer]
    level: runtime
    before:
      - [team, register, --worker, ann]
      - [team, register, --worker, bob]
      - [team, claim, src/api, --worker, ann]
      - [team, claim, src, --worker, ann]
    run: [team, transfer, src/api, --to, bob, --worker, ann]
    expect: { exit: 1 }

  - name: only-an-ancestor-answers-a-child
    cites: [question.answer]
    level: runtime
    base: { README: "" }
    files: { README: "" }
    before:
      - [team, delegate, Build, --id, c1, --worker, ann]
      - [team, ask, "Which port?", --id, q, --worker, c1]
    run: [team, answer, q, "80", --worker, bob]
    expect: { exit: 1 }

  - name: worker-cannot-verify-an-artifact
    cites: [knowledge.verified]
    level: runtime
    files: { out: "built\n" }
    run: [team, put, out, --verified, --worker, ann]
    expect: { exit: 1 }

  - name: reuse-takes-the-newest
    cites: [knowledge.reuse]
    level: runtime
    files: { old: "old\n", new: "new\n" }
    before:
      - [team, put, old, --name, out, --input, v1, --worker, ann]
      - [team, put, new, --name, out, --input, v1, --worker, ann]
    run: [team, reuse, out, --input, v1, --out, copy]
    expect:
      files: { copy: "new\n" }

  - name: a-file-stands-for-its-hash
    cites: [knowledge.reuse]
    level: runtime
    files: { out: "built\n", in: "one\n" }
    before:
      - [team, put, out, --input, in, --worker, ann]
    run: [team, reuse, out, --input, "in=2c8b08da5ce60398e1f19af0e5dccc744df274b826abe585eaba68c525434806", --out, copy]
    expect:
      files: { copy: "built\n" }

  - name: a-dismissed-childs-claims-end
    cites: [delegate.dismiss]
    level: runtime
    base: { README: "" }
    files: { README: "" }
    before:
      - [team, delegate, Build, --id, c1, --worker, ann]
      - [team, register, --worker, c1]
      - [team, register, --worker, bob]
      - [team, claim, src, --worker, c1]
      - [team, dismiss, c1]
    run: [team, claim, src, --worker, bob]
    expect:
      output: { changed: true }

  # Here and below, the check of setup.json stands for a worker that commits.
  - name: claimed-work-is-integrated
    cites: [delegate.integrate]
    level: runtime
    base:
      task-loop.json: &delegated |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f A"] }] }
    branches: [child]
    files:
      task-loop.json: *delegated
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["git checkout -q child && touch work && git add work && git commit -qm work && git checkout -q -"] }] }
    before:
      - [team, delegate, Build, --id, c1, --worker, ann]
      - [team, register, --branch, child, --worker, c1]
      - [team, claim, work, --worker, c1]
      - [finish, S, setup.json]
    run: [team, integrate, c1, --worker, ann, --, "true"]
    expect:
      files: { work: "" }

  - name: unclaimed-work-is-not-integrated
    cites: [delegate.integrate]
    level: runtime
    base:
      task-loop.json: *delegated
    branches: [child]
    files:
      task-loop.json: *delegated
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["git checkout -q child && touch work && git add work && git commit -qm work && git checkout -q -"] }] }
    before:
      - [team, delegate, Build, --id, c1, --worker, ann]
      - [team, register, --branch, child, --worker, c1]
      - [finish, S, setup.json]
    run: [team, integrate, c1, --worker, ann, --, "true"]
    expect:
      exit: 1
      files: { work: null }

  - name: a-weakened-plan-is-not-integrated
    cites: [delegate.integrate]
    level: runtime
    base:
      task-loop.json: *delegated
    branches: [child]
    files:
      task-loop.json: *delegated
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["git checkout -q child && sed 's/test -f A/true/' task-loop.json > new && mv new task-loop.json && git add -u && git commit -qm work && git checkout -q -"] }] }
    before:
      - [team, delegate, Build, --id, c1, --worker, ann]
      - [team, register, --branch, child, --worker, c1]
      - [finish, S, setup.json]
    run: [team, integrate, c1, --worker, ann, --, "true"]
    expect:
      exit: 1
      files: { task-loop.json: *delegated }

  - name: a-branch-from-before-its-base-is-not-integrated
    cites: [delegate.integrate]
    level: runtime
    base:
      task-loop.json: *delegated
    branches: [child]
    files:
      task-loop.json: *delegated
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["git commit -q --allow-empty -m later"] }] }
    before:
      - [finish, S, setup.json]
      - [team, delegate, Build, --id, c1, --worker, ann]
      - [team, register, --branch, child, --worker, c1]
    run: [team, integrate, c1, --worker, ann, --, "true"]
    expect: { exit: 1 }
