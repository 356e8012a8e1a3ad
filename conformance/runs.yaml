format: checklist
profiles: [checklist]
cases:
  - name: uncommitted-work-is-saved-first
    cites: [runs.saved]
    level: runtime
    base: { TODO.md: "- [ ] T1 One\n", notes.md: "old\n" }
    files: { TODO.md: "- [ ] T1 One\n", notes.md: "mine\n", draft.md: "new\n" }
    run:
      - run
      - TODO.md
      - --on-end
      - |
        saved=$(git for-each-ref --count=1 --format='%(refname)' refs/loopfile/saved/)
        git show "$saved:notes.md" "$saved:draft.md" > found
      - --
      - sh
      - -c
      - git reset -q --hard; rm draft.md; echo "- [x] T1 One" > TODO.md
    expect:
      exit: 0
      files: { notes.md: "old\n", found: "mine\nnew\n" }

  - name: a-landing-replaces-no-ignored-file
    cites: [runs.saved]
    level: runtime
    base: { TODO.md: "- [ ] T1 One\n", .gitignore: "data\n" }
    files: { TODO.md: "- [ ] T1 One\n", .gitignore: "data\n", data/mine: "mine\n" }
    run:
      - run
      - TODO.md
      - --jobs
      - "1"
      - --
      - sh
      - -c
      - rm .gitignore; mkdir data; echo theirs > data/mine; echo "- [x] T1 One" > TODO.md
    expect:
      exit: 0
      files: { data/mine: "mine\n" }

  - name: only-the-tasks-work-is-committed
    cites: [runs.own-work]
    level: runtime
    base: { TODO.md: "- [ ] T1 One\n", .gitignore: "private\n" }
    files: { TODO.md: "- [ ] T1 One\n", .gitignore: "private\n", private: "x\n", draft.md: "x\n" }
    run:
      - run
      - TODO.md
      - --commit
      - --on-end
      - git ls-tree -r --name-only HEAD | grep -v '^.loopfile/' > committed
      - --
      - sh
      - -c
      - |
        echo dist > .gitignore; mkdir node_modules; touch work .env node_modules/a.js
        echo "- [x] T1 One" > TODO.md
    expect:
      exit: 0
      files: { committed: ".gitignore\nTODO.md\nwork\n", private: "x\n", draft.md: "x\n", .env: "" }

  - name: the-agent-commits-the-persons-files
    cites: [runs.own-work]
    level: runtime
    base: { TODO.md: "- [ ] T1 One\n", .gitignore: "private\n" }
    files: { TODO.md: "- [ ] T1 One\n", .gitignore: "private\n", private: "key\n", draft.md: "x\n" }
    run:
      - run
      - TODO.md
      - --commit
      - --on-end
      - git log --format= --name-only | grep -v '^.loopfile/' | LC_ALL=C sort -u > committed
      - --
      - sh
      - -c
      - touch work; mv private public; git add -A; git commit -qm All; echo "- [x] T1 One" > TODO.md
    expect:
      exit: 0
      files: { committed: ".gitignore\nTODO.md\nwork\n", public: "key\n", draft.md: "x\n" }

  - name: another-branch-stops-the-run
    cites: [runs.branch]
    level: runtime
    base: { TODO.md: "- [ ] T1 One\n" }
    files: { TODO.md: "- [ ] T1 One\n" }
    run:
      - run
      - TODO.md
      - --commit
      - --on-end
      - git rev-list --count --branches > commits
      - --
      - sh
      - -c
      - git checkout -q -b other; touch work; echo "- [x] T1 One" > TODO.md
    expect:
      exit: 3
      files: { commits: "1\n", work: "" }

  - name: a-check-needs-an-ignored-file
    cites: [runs.checked]
    level: runtime
    profiles: []
    format: task-loop
    base:
      .gitignore: "config.local\n"
      task-loop.json: &needs-config |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f config.local"] }] }
    files: { .gitignore: "config.local\n", task-loop.json: *needs-config }
    run: [run, task-loop.json, --commit, --, touch, config.local, work]
    expect:
      exit: 3
      files: { config.local: "" }

  - name: a-hook-refuses-a-jobs-commit
    cites: [runs.git]
    level: runtime
    base: { TODO.md: "- [ ] T1 One\n" }
    files: { TODO.md: "- [ ] T1 One\n" }
    run:
      - run
      - TODO.md
      - --jobs
      - "1"
      - --
      - sh
      - -c
      - |
        hooks=$(git rev-parse --git-path hooks); mkdir -p "$hooks"
        printf '#!/bin/sh\ntest ! -f work\n' > "$hooks/pre-commit"; chmod +x "$hooks/pre-commit"
        touch work; echo "- [x] T1 One" > TODO.md
    expect:
      exit: 3
      files: { work: null }

  - name: a-merge-under-way-stops-the-run
    cites: [runs.branch]
    level: runtime
    base: { TODO.md: "- [ ] T1 One\n" }
    files: { TODO.md: "- [ ] T1 One\n" }
    run:
      - run
      - TODO.md
      - --commit
      - --on-end
      - git rev-list --count HEAD > commits
      - --
      - sh
      - -c
      - |
        git merge -q --no-ff --no-commit "$(git commit-tree -p HEAD -m other 'HEAD^{tree}')"
        touch work; echo "- [x] T1 One" > TODO.md
    expect:
      exit: 3
      files: { commits: "1\n", work: "" }

  - name: a-check-fails-in-the-persons-work-tree
    cites: [runs.checked]
    level: runtime
    profiles: []
    format: task-loop
    base:
      .gitignore: "local\n"
      task-loop.json: &minds-a-file |
        { "version": 1, "tasks": [{ "id": "A", "title": "A", "status": "pending", "checks": ["test -f work && test ! -f local"] }] }
    files: { .gitignore: "local\n", task-loop.json: *minds-a-file, local: "" }
    run: [run, task-loop.json, --jobs, "1", --, touch, work]
    expect:
      exit: 3
      files: { local: "", work: "" }
