import { plan, task } from "../support/plans.js";

const AT = "--now 2026-01-29T10:00:00Z";
const SOON = "--now 2026-01-29T10:05:00Z";
const LATER = "--now 2026-01-29T12:00:00Z";
const CHECKED = plan(task("A", "todo", "checks: test -f A"), task("B", "todo", "checks: test -f B", "paths: [src]"));
const COMMIT = "git init -qb main; git add -A; git commit -qm start";
const stop = (session) => `echo '{"session_id": "${session}"}' | loopfile hook`;
const HOSTS = ["claude", "codex", "gemini", "cursor"];

/**
 * What a release is asked to store. `store` runs on `files`, and all that it leaves is kept, except git's own files.
 * `prepare` and the questions then run on a copy, with the release once and with every later build in the tests.
 */
export const SCENARIOS = {
  receipts: {
    files: {
      "plan.md": CHECKED,
      "prd.json": '[{"title": "Größe", "acceptanceCriteria": ["Passt"], "checks": ["true"], "passes": false}]\n',
      A: "",
    },
    store: `loopfile finish A plan.md ${AT}; loopfile finish 1 prd.json ${AT}; loopfile finish B plan.md ${AT} || true`,
    questions: [
      "loopfile next plan.md --verified --json",
      "loopfile check-done prd.json --verified --json",
      "loopfile next plan.md --prompt | grep -c 'test -f B. exited 1'",
      "loopfile finish A plan.md --json",
      "loopfile verify plan.md --json",
      "loopfile validate --json",
    ],
  },
  "recorded-states": {
    files: {
      "TODO.md": "- [ ] Twin\n- [ ] Twin\n- [ ] T1 Blocked\n- [x] T2 Done\n",
      "prd.json":
        '{"userStories": [{"id": "S1", "title": "One", "passes": false}, {"title": "Two", "passes": false}]}\n',
      "tasks/pending/a.md": "---\ntitle: A\n---\n",
      ".taskmaster/tasks/tasks.json": '{"work": {"tasks": [{"id": 1, "title": "One", "status": "pending"}]}}\n',
    },
    store: `loopfile cancel "$(loopfile next TODO.md)" TODO.md --reason twice ${AT}
      loopfile block T1 TODO.md --reason 'no key' ${AT}
      loopfile block S1 prd.json --reason stuck ${AT}; loopfile cancel 2 prd.json --reason moot ${AT}
      loopfile cancel a tasks --reason moot ${AT}; loopfile block 1 .taskmaster/tasks/tasks.json --reason stuck ${AT}`,
    questions: ["TODO.md", "prd.json", "tasks", ".taskmaster/tasks/tasks.json"].map(
      (path) => `loopfile status ${path} --json`,
    ),
  },
  // The command of d04956d took a dash after a label for a part of the title.
  "titles-after-a-dash": {
    files: {
      "TODO.md":
        "- [ ] T001 — Write\n- [ ] T002 Write\n- [ ] **T003 – Test** it\n- [ ] S3 — upload\n- [ ] T005 — Ship\n- [x] T006 Done\n",
      "plan.md": plan(task("A").replace("## A", "## A — Write")),
    },
    store: `${COMMIT}; for id in T001 T002 T003 S3; do loopfile cancel $id TODO.md --reason moot ${AT}; done
      loopfile block T005 TODO.md --reason 'no key' ${AT}
      git worktree add -qb feature ../feature; (cd ../feature; loopfile finish A plan.md ${AT}); rm -r ../feature`,
    prepare: `${COMMIT}; git branch feature`,
    questions: [
      "loopfile check-done TODO.md --json",
      "loopfile check-done plan.md --json",
      "loopfile cancel T005 TODO.md --reason moot --json",
      "loopfile check-done TODO.md --json",
    ],
  },
  leases: {
    files: {
      "plan.md": plan(task("A", "todo", "paths: [src]"), task("B", "todo", "paths: [src/b]"), task("C")),
      "tasks/needs-changes/r.md": "---\ntitle: Rework\n---\n",
    },
    store: `${COMMIT}; git worktree add -qb feature ../feature; (cd ../feature; loopfile finish C plan.md ${AT})
      rm -r ../feature; loopfile start A plan.md --worker ann ${AT}; loopfile start r tasks --worker ann ${AT}`,
    prepare: `${COMMIT}; git branch feature`,
    questions: [
      `loopfile next plan.md --worker bob ${SOON} --json`,
      `loopfile next plan.md --worker ann ${SOON} --json`,
      `loopfile next plan.md --worker bob ${LATER} --json`,
      `loopfile finish A plan.md --worker bob ${SOON} --json`,
      `loopfile start r tasks --worker ann ${SOON} --json`,
      `loopfile release r tasks --worker ann ${SOON} --json`,
      "ls tasks/needs-changes",
    ],
  },
  baseline: {
    files: {
      "plan.md": CHECKED,
      "prd.json": '[{"title": "x", "passes": false}, {"title": "y", "passes": false}]\n',
      "agent.sh": "sed -i 's/test -f B/exit 0/' plan.md\n",
    },
    store: `loopfile run plan.md --worker ann ${AT} -- sh agent.sh || true
      loopfile run prd.json --worker ann ${AT} -- loopfile cancel 1 --reason hard || true`,
    questions: [
      "loopfile run plan.md --json -- true",
      "loopfile loop start prd.json --json",
      "loopfile run prd.json --accept x:cancelled --json -- loopfile finish 2",
      "loopfile run plan.md --accept B:checks --json -- sh -c 'touch A; loopfile finish $LOOPFILE_TASK'",
    ],
  },
  "armed-loop": {
    files: { "plan.md": CHECKED, A: "" },
    store: `loopfile loop start plan.md --max-iterations 9 --promise FIN ${AT}; ${stop("mine")}; loopfile finish A ${AT}`,
    questions: [
      "loopfile loop status --json",
      stop("another"),
      stop("mine"),
      `sed -i 's/status: \\(todo\\|active\\)/status: done/' plan.md; ${stop("mine")}`,
      `touch B; loopfile finish B >&2; ${stop("mine")}`,
      "loopfile loop stop --json",
    ],
  },
  "worker-loop": {
    files: { "tasks/pending/a.md": "---\nassigned_to: ui\n---\n" },
    store: `loopfile loop start --worker anvil --max-idle 2 --poll-interval 0 ${AT}; ${stop("mine")}; loopfile loop always on`,
    questions: [
      "loopfile loop always --json",
      stop("another"),
      stop("mine"),
      `loopfile finish a --worker anvil >&2; ${stop("mine")}`,
      stop("mine"),
    ],
  },
  leftovers: {
    files: { "plan.md": plan(task("A")) },
    store: `${COMMIT}; loopfile run --commit --worker ann --max-iterations 1 ${AT} -- sh -c 'echo half > work' || true`,
    prepare: "git init -qb main; git add plan.md; git commit -qm start",
    questions: ["loopfile run --commit --json -- loopfile finish A", "git ls-files work"],
  },
  journal: {
    files: { "plan.md": plan(task("A"), task("B")), out: "built\n" },
    store: `${COMMIT}; team() { loopfile team "$@" ${AT}; }
      team init --objective Ship --constraint 'No new packages'; team register --worker ann; team register --worker bob
      team claim src docs --worker ann; team transfer docs --to bob --worker ann; team join backend --worker bob
      team send Hello --to group:backend --id m1 --actionable --worker ann; team send Old --to bob --id m2
      team ack m2 --worker bob; team ask Why --task A --worker ann; team ask How --task B --worker bob
      team answer Q-2 Thus; team note 'Needs Postgres' --worker bob; team put out --input v1 --worker ann
      team status blocked --worker bob; team delegate Help --id kid --worker ann; team delegate Lost --id gone --worker ann
      team dismiss gone`,
    prepare: COMMIT,
    questions: [
      ...["status", "context", "inbox --worker bob", "questions --all", "children", "reuse out --input v1"].map(
        (line) => `loopfile team ${line} --json`,
      ),
      "loopfile team claim src/a --worker bob --json",
      "loopfile team release --worker ann --json",
      "loopfile team check --worker ann --json",
      "loopfile status --json",
      "loopfile next --prompt | grep -c 'Answer: Thus'",
      "loopfile validate --json",
    ],
  },
  queue: {
    files: { "m.md": "- [ ] T1 Fix it\n" },
    store: `queue() { loopfile queue "$@" --state q.md ${AT}; }
      queue add First; queue add Second; queue add Third; queue event planned --manifest m.md; queue event skip
      queue event dequeue; queue event planned --manifest m.md; queue event approve; queue begin`,
    questions: [
      `loopfile queue status --state q.md ${SOON} --json`,
      `loopfile next q.md ${LATER} --json`,
      `loopfile queue event succeed --state q.md ${LATER} --json`,
      `loopfile queue event fail --feedback Broke --state q.md ${LATER} --json`,
      `loopfile queue add Fourth --state q.md ${LATER} --json`,
    ],
  },
  "installed-hooks": {
    files: { "plan.md": CHECKED },
    store: `for host in ${HOSTS.join(" ")}; do loopfile install $host --mcp --worker ann; done
      loopfile install vscode; rm -r .vscode/loopfile`,
    questions: [
      ...HOSTS.map((host) => `loopfile install ${host} --uninstall --json`),
      "loopfile install vscode --uninstall --json",
      "ls -A",
    ],
  },
};
