format: beads
profiles: [beads]
cases:
  - name: what-is-no-work
    cites: [beads.states]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"closed"}
        {"id":"b","title":"b","status":"pinned"}
        {"id":"c","title":"c","status":"tombstone"}
        {"id":"d","title":"d","status":"open","is_template":true}
        {"id":"e","title":"e","status":"open","ephemeral":true}
        {"_type":"memory"}
    expect:
      verdict: done
      output: {"counts": {"total": 1}}

  - name: hooked-is-resumed
    cites: [beads.states, read.fallback]
    level: core
    profiles: [beads, discovery]
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open","priority":0}
        {"id":"b","title":"b","status":"hooked"}
    run: ["next"]
    expect:
      verdict: ready
      task: b

  - name: deferred
    cites: [beads.states]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"deferred"}
        {"id":"b","title":"b","status":"open","defer_until":"2999-01-01T00:00:00Z"}
    expect:
      verdict: blocked

  - name: deferred-no-longer
    cites: [beads.states]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open","defer_until":"2020-01-01T00:00:00Z"}
    expect:
      verdict: ready
      task: a

  - name: cut-off
    cites: [beads.states]
    level: core
    files:
      .beads/issues.jsonl: "{\"id\":\"a\",\"title\":\"a\",\"status\":\"closed\"}\n{\"id\":\"b\",\"sta"
    expect:
      verdict: invalid
      diagnostics: ["error json-syntax 2"]

  - name: priority-then-age
    cites: [beads.ready]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open"}
        {"id":"b","title":"b","status":"open","priority":1,"created_at":"2026-01-02T00:00:00Z"}
        {"id":"c","title":"c","status":"open","priority":1,"created_at":"2026-01-02T09:00:00+11:00"}
    expect:
      verdict: ready
      task: c

  - name: only-some-links-block
    cites: [beads.ready]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open","dependencies":[{"depends_on_id":"c","type":"conditional-blocks"}]}
        {"id":"b","title":"b","status":"open","dependencies":[{"depends_on_id":"c","type":"related"}]}
        {"id":"c","title":"c","status":"open"}
    expect:
      verdict: ready
      task: b

  - name: child-before-parent
    cites: [beads.ready]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open","priority":0}
        {"id":"b","title":"b","status":"open","dependencies":[{"depends_on_id":"a","type":"parent-child"}]}
    expect:
      verdict: ready
      task: b

  - name: child-inherits-blockers
    cites: [beads.ready]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"b","title":"b","status":"open","priority":0,"dependencies":[{"depends_on_id":"a","type":"parent-child"}]}
        {"id":"a","title":"a","status":"open","dependencies":[{"depends_on_id":"c","type":"blocks"}]}
        {"id":"c","title":"c","status":"open"}
    expect:
      verdict: ready
      task: c

  - name: finish-is-refused
    cites: [beads.read-only]
    level: runtime
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open"}
    run: ["finish", "a"]
    expect:
      exit: 1
      refusal: read-only
      files: {".beads/issues.jsonl": "{\"id\":\"a\",\"title\":\"a\",\"status\":\"open\"}\n"}

  - name: add-is-refused
    cites: [beads.read-only]
    level: runtime
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open"}
    run: ["add", "B"]
    expect:
      exit: 1
      refusal: read-only
      files: {".beads/issues.jsonl": "{\"id\":\"a\",\"title\":\"a\",\"status\":\"open\"}\n"}

  - name: next-is-refused
    cites: [beads.read-only]
    level: runtime
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open"}
    run: ["next", "--claim"]
    expect:
      exit: 2
      files: {".beads/issues.jsonl": "{\"id\":\"a\",\"title\":\"a\",\"status\":\"open\"}\n"}

  - name: run-is-refused
    cites: [beads.read-only]
    level: runtime
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open"}
    run: ["run", "--", "true"]
    expect:
      exit: 2
      refusal: read-only
      files: {".beads/issues.jsonl": "{\"id\":\"a\",\"title\":\"a\",\"status\":\"open\"}\n"}

  - name: gate-holds-its-work
    cites: [beads.no-work]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open","issue_type":"gate","await_type":"human"}
        {"id":"b","title":"b","status":"open","dependencies":[{"depends_on_id":"a","type":"blocks"}]}
    expect:
      verdict: blocked

  - name: closed-gate
    cites: [beads.no-work]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"closed","issue_type":"gate"}
        {"id":"b","title":"b","status":"open","dependencies":[{"depends_on_id":"a","type":"blocks"}]}
    expect:
      verdict: ready
      task: "b"

  - name: merge-request-and-molecule
    cites: [beads.no-work]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"in_progress","issue_type":"merge-request"}
        {"id":"b","title":"b","status":"open","issue_type":"molecule"}
    expect:
      verdict: blocked

  - name: step-of-a-molecule
    cites: [beads.no-work]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open","issue_type":"molecule"}
        {"id":"b","title":"b","status":"open","dependencies":[{"depends_on_id":"a","type":"parent-child"}]}
    expect:
      verdict: ready
      task: "b"

  - name: records-are-no-work
    cites: [beads.no-work]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"closed","dependencies":[{"depends_on_id":"b","type":"blocks"}]}
        {"id":"b","title":"b","status":"open","pinned":true}
        {"id":"agent","title":"agent","status":"open","issue_type":"agent"}
        {"id":"message","title":"message","status":"open","issue_type":"message"}
        {"id":"rig","title":"rig","status":"open","issue_type":"rig"}
        {"id":"role","title":"role","status":"open","issue_type":"role"}
    expect:
      verdict: done
      output: {"counts": {"total": 1}}

  - name: pinned-issue-that-work-waits-for
    cites: [beads.no-work]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open","pinned":true}
        {"id":"b","title":"b","status":"open","dependencies":[{"depends_on_id":"a","type":"blocks"}]}
    expect:
      verdict: blocked

  - name: child-of-a-deferred-parent
    cites: [beads.no-work]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open","defer_until":"2999-01-01T00:00:00Z"}
        {"id":"b","title":"b","status":"open","dependencies":[{"depends_on_id":"a","type":"parent-child"}]}
    expect:
      verdict: blocked

  - name: waits-for-the-children
    cites: [beads.waits-for]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"closed"}
        {"id":"b","title":"b","status":"open","priority":0,"dependencies":[{"depends_on_id":"a","type":"waits-for"}]}
        {"id":"c","title":"c","status":"closed","dependencies":[{"depends_on_id":"a","type":"parent-child"}]}
        {"id":"d","title":"d","status":"open","dependencies":[{"depends_on_id":"a","type":"parent-child"}]}
    expect:
      verdict: ready
      task: "d"

  - name: waits-for-any-child
    cites: [beads.waits-for]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"closed"}
        {"id":"b","title":"b","status":"open","priority":0,"dependencies":[{"depends_on_id":"a","type":"waits-for","metadata":"{\"gate\":\"any-children\"}"}]}
        {"id":"c","title":"c","status":"closed","dependencies":[{"depends_on_id":"a","type":"parent-child"}]}
        {"id":"d","title":"d","status":"open","dependencies":[{"depends_on_id":"a","type":"parent-child"}]}
    expect:
      verdict: ready
      task: "b"

  - name: does-not-wait-for-the-target
    cites: [beads.waits-for]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open"}
        {"id":"b","title":"b","status":"open","priority":0,"dependencies":[{"depends_on_id":"a","type":"waits-for"}]}
    expect:
      verdict: ready
      task: "b"

  - name: also-waits-for-the-target
    cites: [beads.waits-for]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"open"}
        {"id":"b","title":"b","status":"open","priority":0,"dependencies":[{"depends_on_id":"a","type":"waits-for","metadata":"{\"also_blocks\":true}"}]}
    expect:
      verdict: ready
      task: "a"

  - name: waits-for-the-first-child
    cites: [beads.waits-for]
    level: core
    files:
      .beads/issues.jsonl: |
        {"id":"a","title":"a","status":"closed"}
        {"id":"b","title":"b","status":"open","priority":0,"dependencies":[{"depends_on_id":"a","type":"waits-for","metadata":"{\"gate\":\"any-children\"}"}]}
        {"id":"c","title":"c","status":"open","dependencies":[{"depends_on_id":"a","type":"parent-child"}]}
    expect:
      verdict: ready
      task: "c"

  - name: deferred-issue-is-blocked
    cites: [beads.states]
    level: core
    files:
      issues.jsonl: |
        {"id":"a","title":"a","status":"deferred"}
    expect:
      verdict: blocked

  - name: hooked-issue-goes-first
    cites: [beads.states]
    level: core
    files:
      issues.jsonl: |
        {"id":"a","title":"a","status":"open"}
        {"id":"b","title":"b","status":"hooked"}
    expect:
      verdict: ready
      task: b

  - name: line-without-an-id-beside-a-closed-issue
    cites: [beads.states]
    level: core
    files:
      issues.jsonl: |
        {"id":"a","title":"a","status":"closed"}
        {"title":"b","status":"open"}
    expect:
      verdict: invalid
      diagnostics: [error unreadable-item 2]
