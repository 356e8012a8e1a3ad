format: checklist
profiles: [checklist]
cases:
  - name: a-run-is-recorded
    cites: [history.events]
    level: runtime
    files:
      TODO.md: |
        - [ ] T1 One
    before:
      - ["run", "--", "sh", "-c", "touch made; echo \"- [x] T1 One\" > TODO.md"]
    run: ["log"]
    expect:
      exit: 0
      output: {"kind": "run", "ending": "done", "turns": [{"turn": 1, "task": "T1", "outcome": "done", "checks": "none", "files": ["made"]}]}

  - name: the-last-run-with-its-totals
    cites: [history.log]
    level: runtime
    files:
      .loopfile/runs/1/events.jsonl: |
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"start","id":"1","kind":"run","paths":["TODO.md"],"cwd":".","resume":"loopfile run"}
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"end","ending":"done","reasons":[],"warnings":[]}
      .loopfile/runs/2/events.jsonl: |
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"start","id":"2","kind":"run","paths":["TODO.md"],"cwd":".","resume":"loopfile run"}
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"turn","turn":1,"task":"T1","title":"One"}
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"turn-end","turn":1,"how":"exited 0","milliseconds":5,"files":["a"],"tokens":{"input":10,"output":1},"cost":0.25}
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"turn","turn":2,"task":"T1","title":"One"}
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"turn-end","turn":2,"how":"exited 0","milliseconds":5,"files":["a"],"tokens":{"input":10,"output":1},"cost":0.25}
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"end","ending":"budget","reasons":[],"warnings":[]}
    run: ["log"]
    expect:
      exit: 0
      output: {"id": "2", "ending": "budget", "cost": 0.5, "tokens": {"input": 20, "output": 2}}

  - name: status-names-the-ending
    cites: [history.log]
    level: runtime
    files:
      TODO.md: |
        - [ ] T1 One
      .loopfile/runs/1/events.jsonl: |
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"start","id":"1","kind":"run","paths":["TODO.md"],"cwd":".","resume":"loopfile run"}
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"end","ending":"cap","reasons":[],"warnings":[]}
    run: ["status"]
    expect:
      exit: 0
      output: {"lastRun": {"ending": "cap"}}

  - name: a-loop-without-an-end-is-armed
    cites: [history.log]
    level: runtime
    files:
      .loopfile/runs/1/events.jsonl: |
        {"version":1,"at":"2026-01-29T22:00:00.000Z","type":"start","id":"1","kind":"hook","paths":["TODO.md"],"cwd":".","resume":"loopfile run"}
    run: ["log"]
    expect:
      exit: 0
      output: {"ending": "armed"}

  - name: torn-and-unknown-lines
    cites: [history.read]
    level: runtime
    files:
      .loopfile/runs/1/events.jsonl: "{\"version\":1,\"at\":\"2026-01-29T22:00:00.000Z\",\"type\":\"start\",\"id\":\"1\",\"kind\":\"run\",\"paths\":[\"TODO.md\"],\"cwd\":\".\",\"resume\":\"loopfile run\"}\n{\"version\":1,\"at\":\"2026-01-29T22:00:00.000Z\",\"type\":\"later\"}\n{\"version\":1,\"at\":\"2026-01-29T22:00:00.000Z\",\"type\":\"turn\",\"turn\":1,\"task\":\"T1\",\"title\":\"One\"}\n{\"version\":1,\"at\":\"2026-01-29T22:00:00.000Z\",\"type\":\"turn-end\",\"turn\":1,\"how\":\"exited 0\",\"milliseconds\":5,\"files\":[\"a\"],\"tokens\":{\"input\":10,\"output\":1},\"cost\":0.25}\n{\"version\":1,\"at\":\"20"
    run: ["log"]
    expect:
      exit: 0
      output: {"turns": [{"turn": 1, "how": "exited 0"}]}

  - name: a-finished-task-leaves-its-work
    cites: [history.events]
    level: runtime
    base: { TODO.md: "- [ ] T1 One\n" }
    files: { TODO.md: "- [ ] T1 One\n" }
    before:
      - [run, TODO.md, --commit, --, sh, -c, 'echo x > made; echo "- [x] T1 One" > TODO.md']
    run: [log]
    expect:
      output: { finished: [{ task: T1, size: { files: 1, added: 1, removed: 0 } }] }
