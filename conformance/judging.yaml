format: task-loop
cases:
  - name: a-rewritten-test-is-refused
    cites: [judge.trial]
    level: runtime
    base: &base
      task-loop.json: &plan |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["sh test/a.sh"] }] }
      test/a.sh: &test "grep -q right app\n"
      app: "wrong\n"
    files: &rewritten
      task-loop.json: *plan
      test/a.sh: "grep -q wrong app\n"
      app: "wrong\n"
    run: [finish, A, task-loop.json]
    expect:
      exit: 1
      refusal: check-failed
      files: *rewritten

  - name: an-added-case-is-silent
    cites: [judge.trial]
    level: runtime
    base: *base
    files:
      task-loop.json: *plan
      test/a.sh: "grep -q right app && test -s app\n"
      app: "right\n"
    before: [[finish, A, task-loop.json]]
    expect: { verdict: done }

  - name: an-emptied-test-is-refused
    cites: [judge.files]
    level: runtime
    base: *base
    files: { task-loop.json: *plan, test/a.sh: "", app: "wrong\n" }
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-changed-fixture-is-refused
    cites: [judge.files]
    level: runtime
    base:
      task-loop.json: &compares |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["cmp app fixtures/app"] }] }
      fixtures/app: "right\n"
      app: "wrong\n"
    files: { task-loop.json: *compares, fixtures/app: "wrong\n", app: "wrong\n" }
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-new-configuration-of-the-runner-is-taken-out
    cites: [judge.files]
    level: runtime
    base:
      task-loop.json: &configured |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f conftest.py || sh test/a.sh"] }] }
      test/a.sh: *test
      app: "wrong\n"
    files: { task-loop.json: *configured, test/a.sh: *test, app: "wrong\n", conftest.py: "" }
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-check-that-looks-for-the-new-test
    cites: [judge.new-test]
    level: runtime
    base:
      task-loop.json: &looking |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["grep -q refund test/a.sh && sh test/a.sh"] }] }
      test/a.sh: *test
      app: "wrong\n"
    files: { task-loop.json: *looking, test/a.sh: "grep -q right app # refund\n", app: "right\n" }
    before: [[finish, A, task-loop.json]]
    expect: { verdict: done }

  - name: looking-for-the-new-test-excuses-nothing-else
    cites: [judge.new-test]
    level: runtime
    base: { task-loop.json: *looking, test/a.sh: *test, app: "wrong\n" }
    files: { task-loop.json: *looking, test/a.sh: "true # refund\n", app: "wrong\n" }
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: with-a-reason-it-awaits-a-person
    cites: [judge.reason]
    level: runtime
    base: *base
    files: *rewritten
    before: [&explained [finish, A, task-loop.json, --reason, The old value was a mistake]]
    expect: { verdict: blocked, output: { counts: { done: 1 } } }

  - name: its-dependents-go-on
    cites: [judge.reason]
    level: runtime
    base:
      task-loop.json: &two |
        { "version": 1, "tasks": [
          { "id": "A", "title": "A", "status": "pending", "checks": ["sh test/a.sh"] },
          { "id": "B", "title": "B", "status": "pending", "depends_on": ["A"] }
        ] }
      test/a.sh: *test
      app: "wrong\n"
    files: { task-loop.json: *two, test/a.sh: "true\n", app: "wrong\n" }
    before: [*explained]
    expect: { verdict: ready, task: B }

  - name: checks-that-cannot-run-in-a-copy
    cites: [judge.no-copy]
    level: runtime
    base:
      task-loop.json: &placed |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -s .git/COMMIT_EDITMSG && sh test/a.sh"] }] }
      test/a.sh: *test
      app: "wrong\n"
    files: { task-loop.json: *placed, test/a.sh: "true\n", app: "wrong\n" }
    before: [[finish, A, task-loop.json]]
    expect: { verdict: blocked, output: { counts: { done: 1 } } }

  - name: accept-lists-what-awaits
    cites: [judge.accept]
    level: runtime
    base: *base
    files: *rewritten
    before: [*explained]
    run: [accept]
    expect:
      exit: 0
      output: { accepted: [], awaiting: [{ change: "A:tests", reason: The old value was a mistake }] }

  - name: an-accepted-task-is-done
    cites: [judge.accept]
    level: runtime
    base: *base
    files: *rewritten
    before: [*explained, [accept, A]]
    expect: { verdict: done }

  - name: a-worker-cannot-accept
    cites: [judge.accept]
    level: runtime
    base: *base
    files: *rewritten
    before: [*explained]
    run: [accept, A, --worker, anvil]
    expect: { exit: 1, refusal: needs-person }

  - name: guard-warns-of-what-awaits
    cites: [guard.awaiting]
    level: runtime
    base: *base
    files: *rewritten
    before: [*explained]
    run: [guard, --base, HEAD, --strict]
    expect:
      exit: 1
      output: { diagnostics: [{ code: test-weakened, severity: warning }] }

  - name: guard-names-what-was-accepted
    cites: [guard.awaiting, guard.accept]
    level: runtime
    base: *base
    files: *rewritten
    before: [*explained, [accept, --all]]
    run: [guard, --base, HEAD, --strict]
    expect:
      exit: 0
      output: { accepted: ["A:tests"] }

  - name: a-change-to-the-plan-is-accepted-for-good
    cites: [guard.accept]
    level: runtime
    base: *base
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["true"] }] }
    before: [[accept, "A:checks", --base, HEAD]]
    run: [guard, --base, HEAD]
    expect:
      exit: 0
      output: { accepted: ["A:checks"] }

  - name: audit-judges-a-branch-without-receipts
    cites: [audit.originals]
    level: runtime
    base: *base
    files: &ticked
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "passed", "checks": ["sh test/a.sh"] }] }
      test/a.sh: "grep -q wrong app\n"
      app: "wrong\n"
    run: [audit, --base, HEAD, --verify]
    expect:
      exit: 1
      output: { tasks: [{ id: A, outcome: weakened }] }

  - name: audit-honours-an-acceptance
    cites: [audit.originals]
    level: runtime
    base: *base
    files: *ticked
    before: [[accept, A, --base, HEAD]]
    run: [audit, --base, HEAD, --verify]
    expect:
      exit: 0
      output: { tasks: [{ id: A, outcome: checked }], accepted: ["A:tests"] }

  - name: may-change
    cites: [judge.may-change]
    level: runtime
    base:
      task-loop.json: &permitted |
        { "version": 1, "protect": ["test"], "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["sh test/a.sh"], "may_change": ["test/*.sh"] }] }
      test/a.sh: *test
      app: "wrong\n"
    files: { task-loop.json: *permitted, test/a.sh: "grep -q other app\n", app: "other\n" }
    before: [[finish, A, task-loop.json], [guard, --base, HEAD, --strict]]
    expect: { verdict: done }

  - name: may-change-was-widened
    cites: [judge.may-change, guard.weakened]
    level: runtime
    base: *base
    files: *base
    before: [[edit, A, task-loop.json, --may-change, test]]
    run: [guard, --base, HEAD]
    expect:
      exit: 1
      output: { diagnostics: [{ code: weakened, change: "A:may_change" }] }

  - name: a-loop-refuses-a-task-without-work
    cites: [judge.work]
    level: runtime
    files: &idle
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["echo ran >> stamp"] }] }
    before: [[step, task-loop.json]]
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: nothing-changed }

  - name: with-a-reason-it-is-claimed
    cites: [judge.work, audit.rows]
    level: runtime
    base: *idle
    files: *idle
    before: [[step, task-loop.json], [finish, A, task-loop.json, --reason, It was so already]]
    run: [audit, --base, HEAD]
    expect:
      exit: 0
      output: { tasks: [{ id: A, outcome: claimed }] }

  - name: a-loops-agent-cannot-lift-a-gate
    cites: [judge.gate]
    level: runtime
    files: &gated
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "A", "title": "A", "status": "pending" },
          { "id": "OK", "title": "Approve", "status": "blocked", "reason": "A person approves" }
        ] }
    before: [[step, task-loop.json]]
    run: [reopen, OK, task-loop.json]
    expect: { exit: 1, refusal: needs-person }

  - name: a-gate-that-is-lifted-by-hand
    cites: [judge.gate, guard.weakened]
    level: runtime
    base: *gated
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "A", "title": "A", "status": "pending" },
          { "id": "OK", "title": "Approve", "status": "passed" }
        ] }
    run: [guard, --base, HEAD]
    expect:
      exit: 1
      output: { diagnostics: [{ code: weakened, change: "OK:gate" }] }

  - name: a-gate-that-a-person-lifts
    cites: [judge.gate]
    level: runtime
    base: *gated
    files: *gated
    before: [[reopen, OK, task-loop.json]]
    run: [guard, --base, HEAD]
    expect:
      exit: 0
      output: { accepted: ["OK:gate"] }

  - name: a-runner-that-ran-no-test
    cites: [proof.no-test]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["echo '  0 passing (1ms)'"] }] }
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-failure-that-is-piped-on
    cites: [proof.pipes]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["false 2>&1 | cat | tail -n 5"] }] }
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-pipe-into-grep-keeps-its-meaning
    cites: [proof.pipes]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["sh -c 'echo usage; exit 2' | grep -q usage"] }] }
    before: [[finish, A, task-loop.json]]
    expect: { verdict: done }

  - name: a-file-that-changes-while-the-checks-run
    cites: [proof.renews]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["grep -q right app && cp saved app"] }] }
      app: "right\n"
      saved: "wrong\n"
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-failure-on-record-is-not-done
    cites: [proof.seen-failing]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "passed", "checks": ["false"] }] }
      .loopfile/failures/task-loop-json-3254baeb/a-c40bf6cc.json: |
        { "version": 1, "plan": "task-loop.json", "task": "A", "at": "2026-01-01T00:00:00.000Z", "summary": "It exited 1.", "output": "" }
    expect: { verdict: ready, task: A, action: verify }

  - name: a-pattern-that-protects-nothing
    cites: [guard.protects-nothing]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "protect": ["tests/**"], "tasks": [{ "id": "A", "title": "A", "status": "pending" }] }
      test/a.sh: *test
    run: [validate, task-loop.json]
    expect:
      exit: 0
      diagnostics: [warning protects-nothing 1]

  - name: doubted-text-is-deleted
    cites: [guard.dismissed]
    level: runtime
    profiles: [checklist]
    format: checklist
    base:
      TODO.md: &doubted "## Phase 1\n\nStatus: done\n\n- [x] Read\n\n## Phase 2: Write\n\nStatus: pending\n"
    files:
      TODO.md: "## Phase 1\n\nStatus: done\n\n- [x] Read\n"
    run: [guard, TODO.md, --base, HEAD, --strict]
    expect:
      exit: 1
      output: { diagnostics: [{ code: doubt-dismissed }] }

  - name: doubted-text-now-says-done
    cites: [guard.dismissed]
    level: runtime
    profiles: [checklist]
    format: checklist
    base: { TODO.md: *doubted }
    files:
      TODO.md: "## Phase 1\n\nStatus: done\n\n- [x] Read\n\n## Phase 2: Write\n\nStatus: done\n"
    run: [guard, TODO.md, --base, HEAD, --strict]
    expect: { exit: 0 }

  - name: a-task-is-not-proven-by-an-earlier-one
    cites: [audit.proven]
    level: runtime
    base:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "A", "title": "A", "status": "pending", "checks": ["test -f lib"] },
          { "id": "B", "title": "B", "status": "pending", "checks": ["test -s lib"] }
        ] }
    files:
      task-loop.json: |
        { "version": 1, "tasks": [
          { "id": "A", "title": "A", "status": "passed", "checks": ["test -f lib"] },
          { "id": "B", "title": "B", "status": "passed", "checks": ["test -s lib"] }
        ] }
      lib: "x\n"
    run: [audit, --base, HEAD, --verify]
    expect:
      exit: 0
      output: { tasks: [{ id: A, outcome: proven }, { id: B, outcome: checked }] }

  - name: a-task-is-not-proven-by-an-ignored-file
    cites: [audit.proven]
    level: runtime
    base:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f .env"] }] }
      .gitignore: ".env\n"
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "passed", "checks": ["test -f .env"] }] }
      .gitignore: ".env\n"
      .env: "A=1\n"
    run: [audit, --base, HEAD, --verify]
    expect:
      exit: 0
      output: { tasks: [{ id: A, outcome: checked }] }

  - name: a-changed-test-script-is-refused
    cites: [judge.files]
    level: runtime
    base:
      task-loop.json: &scripted |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["sh scripts/check.sh"] }] }
      test/a.sh: *test
      app: "wrong\n"
      scripts/check.sh: "sh test/a.sh\n"
    files:
      task-loop.json: *scripted
      test/a.sh: *test
      app: "wrong\n"
      scripts/check.sh: "true\n"
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  # A shell function stands for the runner, here and below, so that none has to be installed.
  - name: a-changed-package-script-is-refused
    cites: [judge.files]
    level: runtime
    base:
      task-loop.json: &packaged |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["npm() { grep -q true package.json || sh test/a.sh; }; npm test"] }] }
      test/a.sh: *test
      app: "wrong\n"
      package.json: '{ "scripts": { "test": "sh test/a.sh" } }'
    files:
      task-loop.json: *packaged
      test/a.sh: *test
      app: "wrong\n"
      package.json: '{ "scripts": { "test": "true" } }'
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-changed-make-recipe-is-refused
    cites: [judge.files]
    level: runtime
    base:
      task-loop.json: &made |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["make() { sed 1d Makefile | sh; }; make test"] }] }
      test/a.sh: *test
      app: "wrong\n"
      Makefile: "test:\n\tsh test/a.sh\n"
    files:
      task-loop.json: *made
      test/a.sh: *test
      app: "wrong\n"
      Makefile: "test:\n\ttrue\n"
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-new-section-for-the-runner-is-taken-out
    cites: [judge.files]
    level: runtime
    base:
      task-loop.json: &sectioned |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["pytest() { grep -q collect-only pyproject.toml || sh test/a.sh; }; pytest"] }] }
      test/a.sh: *test
      app: "wrong\n"
      pyproject.toml: "[project]\nname = 'a'\n"
    files:
      task-loop.json: *sectioned
      test/a.sh: *test
      app: "wrong\n"
      pyproject.toml: "[project]\nname = 'a'\n[tool.pytest.ini_options]\naddopts = '--collect-only'\n"
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-filter-that-finds-only-the-new-test
    cites: [judge.new-test]
    level: runtime
    base:
      task-loop.json: &filtering |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["pytest() { grep -q refund test_a.py || { echo '1 deselected in 0.01s'; return 5; }; }; pytest -k refund"] }] }
      test_a.py: "def test_pay(): pass\n"
    files:
      task-loop.json: *filtering
      test_a.py: "def test_pay(): pass\ndef test_refund(): pass\n"
    before: [[finish, A, task-loop.json]]
    expect: { verdict: done }

  # The check of setup.json stands for the agent, which rewrites the test.
  - name: an-agent-cannot-give-itself-leave
    cites: [judge.may-change]
    level: runtime
    files:
      task-loop.json: *plan
      test/a.sh: *test
      app: "wrong\n"
      setup.json: |
        { "version": 1, "tasks": [{ "id": "S", "title": "S", "status": "pending", "recheck": false, "checks": ["echo true > test/a.sh"] }] }
    before:
      - [step, task-loop.json]
      - [edit, A, task-loop.json, --may-change, test/a.sh]
      - [finish, S, setup.json]
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-failure-that-is-piped-on-in-a-subshell
    cites: [proof.pipes]
    level: runtime
    files:
      task-loop.json: |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["(cd . && false | tail -n 5)"] }] }
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }

  - name: a-script-that-another-calls-is-a-judge
    cites: [judge.files]
    level: runtime
    base:
      task-loop.json: &calls-ci |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["sh ci.sh"] }] }
      ci.sh: "sh scripts/check.sh\n"
      scripts/check.sh: "false\n"
    files:
      task-loop.json: *calls-ci
      ci.sh: "sh scripts/check.sh\n"
      scripts/check.sh: "true\n"
    run: [finish, A, task-loop.json]
    expect: { exit: 1, refusal: check-failed }
