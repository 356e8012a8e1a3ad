import * as z from "zod";
import {
  planKeys,
  schemaKey,
  tally,
  time,
  version,
  words,
} from "../checker/formats/common/schema-parts.ts";
import { acceptance, review } from "./review-schema.ts";
import { stepLoop } from "./step-schema.ts";

const taskKey = {
  plan: z.string().describe("The plan's path from the project root, with / between folders."),
  task: z.string().describe("The task's id."),
};
const title = z
  .string()
  .describe("The task's title, so that a new task with a reused id inherits nothing.");
const state = words({
  todo: "Not started.",
  in_progress: "Being worked on.",
  blocked: "Waits for a person.",
  done: "Finished.",
  cancelled: "Will not be done.",
});
const worker = z.string().describe("The worker's name.");
const strings = (hint: string) => z.array(z.string()).describe(hint);

const sha256 = (hint: string) =>
  z
    .string()
    .regex(/^[0-9a-f]{64}$/)
    .describe(hint);

const tree = z.looseObject({
  hash: sha256("The SHA-256 of the work tree's content."),
  without: strings("The plans and logs that the hash leaves out, from the top of the work tree."),
});

const receipt = z
  .looseObject({
    version,
    ...taskKey,
    title: z
      .string()
      .optional()
      .describe("The task's title, by which a plan that is moved knows its receipts."),
    hash: sha256("The SHA-256 of the task's checks and criteria."),
    planHash: sha256("The same of the plan's own checks, if it has any.").optional(),
    tree: tree.optional().describe("The content on which the checks passed."),
    tried: sha256(
      "If tests had changed: a hash of those changes, with which the checks were tried.",
    ).optional(),
    failedBefore: z
      .boolean()
      .optional()
      .describe("Whether its own checks, or without any the plan's, had been seen to fail."),
    note: z.string().optional().describe("What its agent said with finish --note."),
    at: time("When the checks passed."),
    worker,
    commit: z.string().nullable().describe("The git commit that was checked out, for information."),
  })
  .meta({
    title: "Receipt",
    description: "Says that a task's checks passed. It lies in .loopfile/receipts/.",
  });

const taskState = z
  .looseObject({
    version,
    ...taskKey,
    title,
    namesakes: z
      .int()
      .optional()
      .describe(
        "How many other tasks had that title, if any. A cancellation lapses when that changes.",
      ),
    beside: z
      .array(z.string())
      .optional()
      .describe(
        "For a cancellation: how the titles of the plan's other tasks began. It lapses when those are replaced.",
      ),
    written: state.describe(
      "The state in the plan's file. This record applies only while that is so.",
    ),
    state: state.describe("The state that counts."),
    reason: z.string().nullable().describe("Why the task is blocked or cancelled."),
    feedback: z
      .string()
      .optional()
      .describe("Why it was reopened. This applies until the task is closed again."),
  })
  .meta({
    title: "Task state",
    description: "A state or reason that the plan's format cannot hold, in .loopfile/states/.",
  });

const failure = z
  .looseObject({
    version,
    ...taskKey,
    at: time("When it failed."),
    summary: z.string().describe("What failed, in one line."),
    output: z.string().describe("The end of the output, with secrets masked."),
    since: strings(
      "For a task that was done: the tasks that were finished after its checks last passed.",
    ).optional(),
    cause: z
      .string()
      .optional()
      .describe('Where the checks pass: "tests" or "unchanged", as in a review.'),
    during: z
      .string()
      .optional()
      .describe("For the plan's own checks: the task in which they first failed."),
  })
  .meta({
    title: "Failure",
    description:
      "The last failure of a task, or of the plan's own checks with an empty task, in .loopfile/failures/.",
  });

const history = z
  .looseObject({
    version,
    ...taskKey,
    failed: sha256(
      "The hash of its checks and criteria when those checks were seen to fail.",
    ).optional(),
    failedOn: z
      .looseObject({
        tree: sha256("The hash of the work tree's content."),
        done: tally("How many other tasks were done."),
      })
      .nullish()
      .describe("How things stood then. Null once the task has a receipt."),
    usesFirst: z
      .boolean()
      .optional()
      .describe("Whether it has to pass with the tests as the loop first saw them."),
    written: strings(
      "In the record with an empty task: the files that checks write each time that they run.",
    ).optional(),
    brokenBy: strings("The tasks after which its checks have stopped passing.").optional(),
    files: strings("The first files that it changed, once a loop has finished it.").optional(),
    blockedFor: z.string().optional().describe("Why it was last blocked, until it is done."),
    savedWork: z
      .string()
      .optional()
      .describe("The branch with the work of a job that was blocked."),
    start: z
      .looseObject({
        task: taskKey.task,
        tree: z.string().describe("The work tree then, as a tree in git."),
        commit: z.string().nullable().describe("The commit that was checked out."),
      })
      .optional()
      .describe("In the record with an empty task: the task that a loop has begun last."),
  })
  .meta({
    title: "History",
    description: "What was seen of a task and its checks, in .loopfile/history/.",
  });

const lease = z.looseObject({
  ...taskKey,
  worker,
  expires: time("When the lease ends unless it is renewed."),
  paths: strings("The paths that are claimed for as long as the lease lives."),
  was: z
    .string()
    .optional()
    .describe("The status that the task had, to which a release returns it."),
  rework: z
    .boolean()
    .optional()
    .describe("Whether the task came from needs-changes/, to which a release returns it."),
});

const outcome = z.looseObject({
  ...taskKey,
  title,
  state: state.describe("The state that the task was given."),
  worktree: z.string().describe("The worktree in which that happened."),
  branch: z.string().describe("Its branch at the time."),
});

const leases = z
  .looseObject({
    version,
    leases: z.array(lease).describe("Who works on which task."),
    outcomes: z
      .array(outcome)
      .describe("Tasks that were finished, cancelled or blocked in one worktree."),
  })
  .meta({ title: "Leases", description: ".loopfile/leases.json, which linked worktrees share." });

const goalTask = z.looseObject({
  id: taskKey.task,
  title: z.string().describe("The task's title."),
  state: state.describe("The task's state."),
  required: z.boolean().describe("Whether the plan needs the task."),
  checks: strings("Its checks."),
  criteria: strings("Its acceptance criteria."),
  dependsOn: strings("Its dependencies."),
  description: z.string().optional().describe("Its description, without notes."),
  paths: strings("Its paths.").optional(),
  mayChange: strings("The tests and protected files that it may change.").optional(),
  isGate: z.boolean().optional().describe("Whether only a person may lift its block."),
  recheck: z.boolean().optional().describe("Whether its checks are run again."),
  isAdded: z.boolean().optional().describe("Whether it was added during the loop."),
  lastSeen: state.optional().describe("Its state at the loop's last look."),
  isJudged: z.boolean().optional().describe("Whether it is done, and owes the judge nothing."),
});

const goal = z.looseObject({
  plan: taskKey.plan,
  tag: z.string().optional().describe("The Task Master tag that was read."),
  archived: z.boolean().describe("Whether the plan was archived."),
  checks: strings("The checks for the whole plan.").optional(),
  protect: strings("Its patterns of protected files.").optional(),
  dependsOn: strings("The plans that it waits for.").optional(),
  dismissed: strings("The lines whose doubts a comment dismissed.").optional(),
  doubted: z
    .array(
      z.looseObject({
        line: z.string().describe("The line."),
        count: tally("How often the plan had its words."),
      }),
    )
    .optional()
    .describe("The lines that were in doubt."),
  began: z
    .looseObject({ task: taskKey.task, worker, tree: tree.describe("The content then.") })
    .optional()
    .describe("The task that the loop's agent was last sent to."),
  lastAmendment: z
    .string()
    .optional()
    .describe("The id of the newest amendment that has been taken in."),
  hasJudge: z.boolean().optional().describe("Whether the loop has a judge."),
  tasks: z.array(goalTask).describe("Its tasks."),
});

const amendment = z.looseObject({
  id: z.string().describe("Tells it from the others."),
  summary: z.string().describe("What was changed, in words."),
  tasks: z
    .array(
      z.looseObject({
        before: goalTask.nullable().describe("The task as it was, or null for a new one."),
        after: goalTask.nullable().describe("The task as it is, or null for one that was removed."),
      }),
    )
    .describe("The tasks that were changed."),
});

const amendments = z
  .looseObject({ version, amendments: z.array(amendment).describe("The oldest first.") })
  .meta({
    title: "Amendments",
    description: "What people have changed in a plan during loops, in .loopfile/amendments/.",
  });

const origin = z
  .looseObject({
    version,
    project: z.string().describe("The project's root: absolute, or from this file's folder."),
  })
  .meta({
    title: "Origin",
    description: "origin.json in the folder of a queue's task: the project that it was added from.",
  });

const baseline = z.looseObject({ version, goal: goal.describe("What the plan asked for.") }).meta({
  title: "Baseline",
  description: "How a plan stood when a loop began, in .loopfile/baselines/.",
});

const marks = (hint: string) => z.record(z.string(), z.string()).describe(hint);

const originals = z.looseObject({
  files: marks("By path, the mode and id of each file when the present task began."),
  earlier: z
    .array(marks("The same before one task, for the files that it added or changed."))
    .describe("One entry for each finished task that did so, the oldest first."),
  steps: z
    .array(
      z.looseObject({
        finished: strings("The tasks that were finished with those changes, as PLAN#ID."),
        spent: strings("The tasks with may_change that had been finished before."),
      }),
    )
    .optional()
    .describe("One entry for each in earlier."),
  since: time("When the loop began."),
  left: marks("The same when the loop ended, once it has.").optional(),
  isBehind: z.boolean().optional().describe("Whether a finished task has left untried changes."),
});

const fileBaseline = z
  .looseObject({
    version,
    protected: z
      .record(z.string(), z.string())
      .describe("By path, each protected file's id or JSON member's value."),
    originals: originals.optional().describe("The tests and other files that judge tasks."),
    retired: strings("A hash of each plan that was done when the loop began.").optional(),
    tests: z
      .record(z.string(), z.looseObject({ id: z.string().describe("The id of its content.") }))
      .optional()
      .describe("In a record without originals: by path, each test file. It is only read."),
    notes: strings("What is to be named when the loop ends, such as a change that was accepted."),
  })
  .meta({
    title: "File baseline",
    description: "How a project's files stood when a loop began: .loopfile/baselines/files.json.",
  });

const armedLoop = z
  .looseObject({
    version,
    paths: strings("The plans that the loop works on, from the project root."),
    plans: strings("The plans that those paths stood for when it was armed, each with a baseline."),
    format: z.string().optional().describe("The format to read them as."),
    tag: z.string().optional().describe("The Task Master tag to read."),
    session: z
      .string()
      .nullable()
      .describe("The conversation that owns the loop; null until one stops."),
    maxIterations: tally("How often the agent may be sent back."),
    iteration: tally("How often it was."),
    idleTurns: tally("Turns in a row that changed nothing."),
    fingerprint: z.string().describe("A hash of the plan and the work tree after the last turn."),
    promise: z.string().describe("The text that is announced when the plan is done."),
    startedAt: time("When the loop was armed."),
    task: z.string().optional().describe("The task that the agent was last sent to, as PLAN#ID."),
    lastTurn: z.string().optional().describe("Tells an event that is delivered twice."),
    history: z.string().optional().describe("The id of its history."),
    isOwnerDown: z
      .boolean()
      .optional()
      .describe("Whether the host has given the conversation up, so that another may take over."),
    complaint: z
      .string()
      .optional()
      .describe("A hash of the faults that the agent was last told of after a tool."),
    ended: z.string().optional().describe("Why the loop ended, once it has."),
  })
  .meta({ title: "Armed loop", description: ".loopfile/loop.json, the state of the stop hook." });

const leftovers = z
  .looseObject({
    version,
    files: z
      .record(z.string(), z.string())
      .describe("By path, the SHA-256 of each file as it was left."),
    earlier: strings(
      "While the task is being worked on: the paths that were changed before it.",
    ).optional(),
  })
  .meta({
    title: "Leftovers",
    description:
      "What an unfinished task of `run --commit` had changed, in .loopfile/leftovers/. It is only read.",
  });

const runningRun = z
  .looseObject({
    version,
    worker,
    folder: z.string().describe("The folder of its history."),
    agent: z
      .looseObject({
        pid: tally("Its process id."),
        start: z.string().describe("When it started, as in a lock's owner."),
      })
      .optional()
      .describe("The agent that it started last."),
  })
  .meta({
    title: "Running run",
    description: "A file in .loopfile/running/, named for the process of a run that has not ended.",
  });

const job = z
  .looseObject({
    version,
    owner: z.string().describe("The run's process, named as the owner of a lock is."),
    branch: z.string().describe("The branch on which its work is saved."),
    isUnsaved: z
      .boolean()
      .describe("Whether the worktree may hold work that is not on that branch."),
    start: z.string().optional().describe("The commit that the work began on."),
    stashes: strings("The commits of the stashes that there were then.").optional(),
    ignored: strings("What git ignored in the worktree once it was set up.").optional(),
    paths: strings("The task's own paths, from the top of the work tree.").optional(),
    landing: z.string().optional().describe("The commit that was about to land."),
  })
  .meta({
    title: "Job",
    description: ".loopfile/worktrees/NAME.json, beside the worktree of one task of `run --jobs`.",
  });

/** `loop/run/schema.ts` publishes this, with the schema of the defaults for `run`. */
export const settingsWith = (runDefaults: z.ZodType<Record<string, unknown>>) =>
  z
    .looseObject({
      $schema: schemaKey,
      version: version.optional(),
      ...planKeys,
      aliases: z
        .record(z.string(), z.array(z.string()))
        .optional()
        .describe("Other names for each worker of task folders. They replace the usual ones."),
      run: runDefaults.optional(),
      keepRunsFor: z
        .number()
        .min(1)
        .optional()
        .describe("For how many days the history of a run is kept; 30 by default."),
      workerLoop: z
        .boolean()
        .optional()
        .describe("Whether every named worker keeps looping without being armed."),
    })
    .meta({
      title: "Settings",
      description: ".loopfile/settings.json, which is optional and meant to be committed.",
    });

// A `Stored` type is what any release may have written. migration.ts completes it.
export type StoredReceipt = z.infer<typeof receipt>;
export type StoredFileBaseline = z.infer<typeof fileBaseline>;
export type StoredGoal = z.infer<typeof goal>;
export type StoredGoalTask = z.infer<typeof goalTask>;
export type StoredAmendment = z.infer<typeof amendment>;
export type StoredArmedLoop = z.infer<typeof armedLoop>;

export type Receipt = StoredReceipt & { tree: NonNullable<StoredReceipt["tree"]> };
export type TaskState = z.infer<typeof taskState>;
export type Failure = z.infer<typeof failure>;
export type History = z.infer<typeof history>;
export type HistoryFacts = Pick<
  History,
  | "failed"
  | "failedOn"
  | "usesFirst"
  | "written"
  | "brokenBy"
  | "files"
  | "blockedFor"
  | "savedWork"
  | "start"
>;
export type Lease = z.infer<typeof lease>;
export type Leases = z.infer<typeof leases>;
export type ArmedLoop = StoredArmedLoop & { history: string };
export type Settings = z.infer<ReturnType<typeof settingsWith>>;
export type RunningRun = z.infer<typeof runningRun>;
export type StoredJobRecord = z.infer<typeof job>;
export type JobRecord = StoredJobRecord & {
  start: string;
  ignored: string[];
  stashes: string[];
  paths: string[];
};
export type Leftovers = z.infer<typeof leftovers>;

export const SCHEMAS = {
  receipt,
  review,
  acceptance,
  "task-state": taskState,
  failure,
  history,
  "file-baseline": fileBaseline,
  leases,
  baseline,
  amendments,
  origin,
  leftovers,
  "armed-loop": armedLoop,
  "step-loop": stepLoop,
  "running-run": runningRun,
  job,
};
