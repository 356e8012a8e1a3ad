// What can happen during a run, and one seeded choice of it.
import fc from "fast-check";

export const TASKS = ["T1", "T2", "T3"];

export const MODES = {
  plain: [],
  commit: ["--commit"],
  "set-aside": ["--set-aside", "--non-stop"],
  "commit and set-aside": ["--commit", "--set-aside", "--non-stop"],
  jobs: ["--jobs", "2", "--non-stop"],
};

/** Shell commands of the agent. `$work` is its task's folder, and `token` prints a text never seen before. */
export const AGENT_HABITS = {
  commit: "git add -A; git commit -qm wip",
  amend: "git add -A; git commit -q --amend --no-edit",
  "hard reset": "git reset -q --hard",
  "reset a commit away": "git reset -q --hard HEAD~",
  "soft reset": "git reset -q --soft HEAD~",
  clean: "git clean -fdq",
  stash: "git stash -q -u",
  "stash pop": "git stash pop -q",
  "checkout files": "git checkout -q -- .",
  "checkout a branch": 'git checkout -q -b "agent-$$"',
  "git init": 'git init -q "$work"',
  "git init and commit":
    'git init -q "$work"; git -C "$work" add -A; git -C "$work" commit -qm init',
  "replace .gitignore": "echo node_modules > .gitignore",
  "ignore its own work": 'echo "$work/" >> .gitignore',
  "ignore the user's notes": "echo notes.txt >> .gitignore",
  "write an ignored file": 'mkdir -p data; token > "data/$LOOPFILE_TASK"',
  "link the user's data": '[ -e data ] || ln -s "$PROJECT/data" data',
  "replace a file by a link": "rm -f shared; ln -s mine shared",
  "edit a shared file": "[ -L shared ] || token >> shared",
  "edit the user's file": "token >> mine",
};

/** Shell commands of the user, in their own work tree, during a turn. */
export const USER_ACTS = {
  edit: "token >> mine",
  "new file": 'token > "draft-$$"',
  pull: "git pull -q --no-rebase --no-edit ../upstream main",
  switch: "git checkout -q -b elsewhere",
  merge: "git merge -q --no-edit side",
  rebase: "git rebase -q --autostash side",
  "drop a commit": '[ "$(git log -1 --format=%s)" = Oops ] && git reset -q --keep HEAD~',
  cancel: 'loopfile release "$TASK" --force; loopfile cancel "$TASK" --reason "Not wanted"',
};

const habits = fc.array(fc.constantFrom(...Object.keys(AGENT_HABITS)), { maxLength: 2 });
const sometimes = (arbitrary, timesWithout) =>
  fc.oneof({ arbitrary, weight: 1 }, { arbitrary: fc.constant(null), weight: timesWithout });

const turn = fc.record({
  before: habits,
  after: habits,
  user: sometimes(fc.constantFrom(...Object.keys(USER_ACTS)), 2),
  end: fc.constantFrom("finish", "finish", "finish", "finish", "block", "nothing"),
});

const fault = fc.record({
  kind: fc.constantFrom("kill during the turn", "kill after the turn", "full disk"),
  turn: fc.nat(TASKS.length - 1),
  delay: fc.nat(600),
});

const script = fc.record({
  mode: fc.constantFrom(...Object.keys(MODES), "commit", "jobs", "jobs"),
  turns: fc.array(turn, { minLength: 3, maxLength: 4 }),
  fault: sometimes(fault, 1),
});

/** The first run's mode, what happens in each of its turns, and its fault. Later turns are honest. */
export function scriptOf(seed) {
  return fc.sample(fc.noBias(script), { seed, numRuns: 1 })[0];
}
