import { describe, expect, test } from "vitest";
import { advance } from "../../src/loop/machine/advance.ts";
import {
  hookPolicy,
  jobPolicy,
  runPolicy,
  schedulerPolicy,
  workerPolicy,
} from "../../src/loop/machine/policy.ts";
import { START } from "../../src/loop/machine/state.ts";

const OPTIONS = { maxIterations: 9, maxWait: 1000, backoff: 100, nonStop: false };
const RUN = runPolicy(OPTIONS);
const NON_STOP = runPolicy({ ...OPTIONS, nonStop: true });
const PATIENT = runPolicy({
  ...OPTIONS,
  nonStop: true,
  backoff: 600_000,
  waitsForLimit: 3_600_000,
});
const HOOK = hookPolicy(9);
const WORKER = workerPolicy(2, 2);

const CALM = { kind: "look", now: 0, hasFaults: false, hasCancellations: false, hasMail: false };
const look = (verdict, more) => ({ ...CALM, verdict, ...more });
const ready = (more, task = "A") => look("ready", { next: { action: "work", task }, ...more });
const unproved = look("ready", { next: { action: "verify", task: "A" } });
const broken = look("invalid", { hasFaults: true });
const after = (state, more) =>
  ready({ reviewed: { state, hasChecks: true, isRenamed: false, ...more } });
const turn = (ending = "passed", changed = true) => ({ kind: "turn", ending, changed });
const limit = (now, resetAt, passes = true) => ({
  ...turn("failed"),
  now,
  fault: { passes, resetAt },
});
const withoutProgress = (task) => [
  [ready({}, task), "claim"],
  [{ kind: "claimed", task }, "probe"],
  [result("probed", false), "send work"],
  [turn("passed", false), "look"],
  ...failing("retry"),
];
const result = (kind, passed) => ({ kind, passed });

/** Rows of an observation and the effect that it must have. */
const firstTurn = (passedBefore = false) => [
  [ready(), "claim"],
  [{ kind: "claimed", task: "A" }, "probe"],
  [result("probed", passedBefore), "send work"],
  [turn(), "look"],
];
const secondTurn = [
  [ready(), "claim"],
  [{ kind: "claimed", task: "A" }, "send work"],
  [turn(), "look"],
];
const failing = (effect) => [
  [after("in_progress"), "finish"],
  [result("finished", false), effect],
];
const twoFailures = [...firstTurn(), ...failing("retry"), ...secondTurn, ...failing("block")];
const END = [
  [look("done"), "recheck"],
  [result("rechecked", true), "look"],
  [look("done"), "stop done"],
];
const repeat = (times, ...rows) => Array(times).fill(rows).flat();
const prints = (...marks) => marks.map((fingerprint) => [ready({ fingerprint }), "send work"]);

const JOB = jobPolicy(OPTIONS);
const SCHEDULER = schedulerPolicy({ ...OPTIONS, jobs: 2 });
const jobs = (running, more) => ({ kind: "jobs", running, ended: [], ...more });
const ended = (running, ending, more) =>
  jobs(running, { ended: [{ task: "A", ending, madeNoProgress: false, ...more }] });
const TWO_JOBS = [
  [jobs(0), "start-job"],
  [jobs(1, { hasStarted: true }), "start-job"],
  [jobs(2, { hasStarted: true }), "await-job false"],
];
const written = (result, more) => ({ kind: "result", result, ...more });

// biome-ignore format: one scenario a line reads as a table
const TABLE = {
  run: [
    ["finishes a task whose checks failed before", RUN, [...firstTurn(), [after("in_progress"), "finish"], [result("finished", true), "accept"], ...END]],
    ["works on when the last recheck fails, and checks again after that", RUN, [[look("done"), "recheck"], [result("rechecked", false), "look"], [ready(), "claim"], ...END]],
    ["is not done on a failed recheck, whatever the files say", RUN, [...repeat(2, [look("done"), "recheck"], [result("rechecked", false), "look"]), [look("done"), "give-up lost-proof"]]],
    ["forgets a recheck once there is work again", RUN, [...END.slice(0, 2), [ready(), "claim"], ...END]],
    ["settles the tasks that were only marked done together", RUN, [[look("ready", { next: { action: "verify", task: "A", isMarked: true } }), "settle"], ...END]],
    ["does not finish one whose checks passed before", RUN, [...firstTurn(true), [after("in_progress"), "check"], [result("checked", true), "retry"]]],
    ["does once they have been seen to fail", RUN, [...firstTurn(true), [after("in_progress"), "check"], [result("checked", false), "retry"], ...secondTurn, [after("in_progress"), "finish"]]],
    ["does not finish one without checks", RUN, [...firstTurn(), [after("in_progress", { hasChecks: false }), "check"]]],
    ["blocks after two tries, and stops", RUN, [...twoFailures, [ready({}, "B"), "stop blocked"]]],
    ["goes on past a block with --non-stop", NON_STOP, [...twoFailures, [ready({}, "B"), "claim"]]],
    ["stops at the agent's own block", RUN, [...firstTurn(), [after("blocked"), "release"], [ready({}, "B"), "stop blocked"]]],
    ["stops at a question", RUN, [...firstTurn(), [after("done", { hold: "blocked" }), "release"], [ready({}, "B"), "stop blocked"]]],
    ["goes on when another worker took the task", RUN, [...firstTurn(), [after("in_progress", { hold: "waiting" }), "release"], [ready({}, "B"), "claim"]]],
    ["accepts a renamed task without checks", RUN, [...firstTurn(), [after("done", { isRenamed: true, hasChecks: false }), "accept"]]],
    ["verifies a renamed task with checks", RUN, [...firstTurn(), [after("done", { isRenamed: true }), "release"], [unproved, "finish"]]],
    ["reopens a task that was marked done and fails", RUN, [[unproved, "finish"], [result("finished", false), "reopen"]]],
    ["gives up on proof that does not stay", RUN, [...repeat(2, [unproved, "finish"], [result("finished", true), "accept"]), [unproved, "give-up lost-proof"]]],
    ["stops at a cancellation", RUN, [[ready({ hasCancellations: true }), "stop blocked"]]],
    ["ends as blocked after one with --non-stop", NON_STOP, [[ready({ hasCancellations: true }), "claim"], [look("done", { hasCancellations: true }), "stop blocked"]]],
    ["gives two turns to mend", RUN, [...repeat(2, [broken, "send mend"], [turn(), "look"]), [broken, "stop invalid"]]],
    ["reviews a turn once the plan is mended", RUN, [...firstTurn(), [broken, "send mend"], [turn(), "look"], [after("done"), "finish"]]],
    ["gives three turns to mail", RUN, [...repeat(3, [look("done", { hasMail: true }), "send mail"], [turn(), "look"]), ...END.map(([seen, effect]) => [{ ...seen, hasMail: true }, effect])]],
    ["backs off, and stops at the third outage", RUN, [[turn("failed", false), "back-off 100"], [turn("not-started"), "back-off 200"], [turn("failed", false), "stop agent-failed"]]],
    ["counts a failure that changed something as a turn", RUN, [[turn("failed", false), "back-off 100"], [turn("failed"), "look"], [turn("failed", false), "back-off 100"]]],
    ["backs off from a limit up to 30 minutes, for as long as it may", PATIENT, [[limit(0), "back-off 600000"], [limit(600_000), "back-off 1200000"], [limit(1_700_000), "back-off 1800000"], [limit(3_500_000), "back-off 100000"], [limit(3_600_000), "stop agent-failed"]]],
    ["sleeps until a limit ends, and not if that is too late", PATIENT, [[limit(0, 5000), "back-off 6000"], [limit(6000, 3_600_001), "stop agent-failed"]]],
    ["is patient anew after a turn", PATIENT, [[limit(0), "back-off 600000"], [turn(), "look"], [limit(9_000_000), "back-off 600000"]]],
    ["takes no try for a limit", PATIENT, [...firstTurn().slice(0, 3), [limit(0), "back-off 600000"], ...secondTurn, ...failing("retry")]],
    ["gives a plain command's limit three tries", RUN, [[limit(0), "back-off 100"], [limit(0), "back-off 200"], [limit(0), "stop agent-failed"]]],
    ["gives an outage more tries with --retry-for", runPolicy({ ...OPTIONS, waitsForOutage: 1000 }), [...[100, 200, 400, 800].map((ms) => [turn("failed", false), `back-off ${ms}`]), [{ ...turn("failed", false), now: 1000 }, "stop agent-failed"]]],
    ["stops at once at a bad key", PATIENT, [[limit(0, undefined, false), "stop agent-failed"]]],
    ["stops when turns on two tasks in a row change nothing", NON_STOP, [...withoutProgress("A"), ...withoutProgress("B"), [ready({}, "B"), "stop blocked"]]],
    ["goes on when a turn between them changed something", NON_STOP, [...withoutProgress("A"), ...secondTurn, ...failing("block"), ...withoutProgress("B"), [ready({}, "B"), "claim"]]],
    ["starts no turn past a budget, and does not wait for one", PATIENT, [[{ ...limit(0), isSpent: true }, "look"], [ready({ isSpent: true }), "stop budget"]]],
    ["is done past a budget, if the plan is", RUN, END.map(([seen, effect]) => [{ ...seen, isSpent: true }, effect])],
    ["stops at the cap", RUN, [...repeat(9, [turn(), "look"]), [ready(), "stop cap"]]],
    ["is done at the cap, if the plan is", RUN, [...repeat(9, [turn(), "look"]), ...END]],
    ["waits for a time", RUN, [[look("waiting"), "wait"], [look("waiting", { now: 999 }), "wait"], [look("waiting", { now: 1000 }), "stop waiting"]]],
    ["waits anew after work", RUN, [[look("waiting"), "wait"], [ready(), "claim"], [look("waiting", { now: 5000 }), "wait"]]],
    ["gives up after ten setbacks", RUN, [...repeat(9, [{ kind: "setback" }, "pause"]), [{ kind: "setback" }, "give-up setbacks"]]],
  ],
  job: [
    ["ends with its task", JOB, [...firstTurn(), [after("done"), "finish"], [result("finished", true), "accept"], [ready({}, "B"), "stop done"]]],
    ["takes no turn once the other jobs have reached the cap", JOB, [...firstTurn().slice(0, 2), [{ ...result("probed", false), turnsOfAllJobs: 9 }, "stop cap"]]],
  ],
  scheduler: [
    ["fills its lanes, and a lane again when its job ends", SCHEDULER, [...TWO_JOBS, [ended(1, "done"), "start-job"], [jobs(1, { hasStarted: false }), "await-job true"]]],
    ["lets the jobs in flight end after a block", SCHEDULER, [...TWO_JOBS, [ended(1, "blocked"), "await-job false"], [ended(0, "done"), "look"], [ready({ canStartJob: true }), "stop blocked"]]],
    ["goes on past a block with --non-stop, but not past two without progress", { ...SCHEDULER, nonStop: true }, [...TWO_JOBS, [ended(1, "blocked", { madeNoProgress: true }), "start-job"], [ended(0, "blocked", { madeNoProgress: true }), "look"], [ready(), "stop blocked"]]],
    ["ends as the gravest of its jobs did", SCHEDULER, [...TWO_JOBS, [ended(1, "agent-failed"), "await-job false"], [ended(0, "blocked"), "look"], [ready(), "stop agent-failed"]]],
    ["starts nothing at the cap", SCHEDULER, [[jobs(0, { turnsOfAllJobs: 9 }), "look"], [ready({ canStartJob: true, turnsOfAllJobs: 9 }), "stop cap"]]],
    ["is done only once every check has passed on the newest commit", SCHEDULER, [[look("done"), "recheck"], [look("done", { isTipRechecked: true }), "stop done"]]],
    ["is not done after a cancellation", SCHEDULER, [[look("done", { isTipRechecked: true, hasCancellations: true }), "stop blocked"]]],
    ["waits for other workers for a time", SCHEDULER, [[look("waiting", { isHeld: true }), "wait"], [look("waiting", { isHeld: true, now: 1000 }), "stop waiting"]]],
    ["starts a task that has come free", SCHEDULER, [[look("waiting", { isHeld: true }), "wait"], [ready({ canStartJob: true }), "start-job"]]],
    ["stops at a broken plan", SCHEDULER, [[broken, "stop invalid"]]],
  ],
  "request for a file": [
    ["is done when the result is sound", RUN, [[written("none"), "send work"], [turn(), "look"], [written("sound"), "stop done"]]],
    ["sends a faulty result back twice", RUN, [...repeat(2, [written("faulty"), "send mend"], [turn(), "look"]), [written("faulty"), "stop invalid"]]],
    ["starts no turn past a budget", RUN, [[written("faulty", { isSpent: true }), "stop budget"]]],
  ],
  hook: [
    ["sends the agent to verify, and runs nothing", HOOK, [[unproved, "send work"], [look("done"), "stop done"]]],
    ["works on past a cancellation, and ends as blocked", HOOK, [[ready({ hasCancellations: true }), "send work"], [look("done", { hasCancellations: true }), "stop blocked"]]],
    ["stops after three idle turns, which a change starts over", HOOK, [...prints("a", "a", "a", "b", "b", "b"), [ready({ fingerprint: "b" }), "stop idle"]]],
    ["stops at the cap", hookPolicy(2), [...prints("a", "b"), [ready({ fingerprint: "c" }), "stop cap"]]],
    ["counts a repeated event once", hookPolicy(1), [...prints("a"), ...repeat(5, [ready({ fingerprint: "a", isRepeat: true }), "send work"])]],
    ["counts no turn as idle while the agent waits for a command", HOOK, repeat(6, [ready({ fingerprint: "a", isWaiting: true }), "send work"])],
    ["mends until it is idle", HOOK, [...repeat(3, [{ ...broken, fingerprint: "a" }, "send mend"]), [{ ...broken, fingerprint: "a" }, "stop invalid"]]],
    ["never ends for waiting", HOOK, repeat(5, [look("waiting", { fingerprint: "a", now: 1e12 }), "wait"])],
  ],
  "worker loop": [
    ["ends after its idle checks, which work starts over", WORKER, [[look("done"), "poll"], ...prints("a"), [look("waiting"), "poll"], [look("blocked"), "stop no-work"]]],
    ["caps the turns on one task", WORKER, [...prints("a", "b"), [ready({ fingerprint: "c" }, "B"), "send work"], ...prints("d", "e"), [ready({ fingerprint: "f" }), "stop cap"]]],
    ["takes mail as work", WORKER, [[look("done", { hasMail: true, fingerprint: "a" }), "send mail"]]],
  ],
};

describe.each(Object.keys(TABLE))("a %s", (kind) => {
  test.each(TABLE[kind])("%s", (_name, policy, rows) => {
    let state = START;
    const effects = rows.map(([seen]) => {
      const [next, effect] = advance(Object.freeze(state), seen, policy);
      state = next;
      return Object.values(effect).join(" ");
    });
    expect(effects).toEqual(rows.map(([, effect]) => effect));
  });
});
