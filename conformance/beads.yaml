format: beads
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
        {"id":"a","title":"a","status":"open","dependencies":[{"depends_on_id":"c","type":"waits-for"}]}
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
