// A test runner that finds no test often exits 0. Such a check proves nothing, so its own words count.

/** The lines by which runners say that no test ran. */
const NONE_RAN = [
  // node --test
  /^(?:#|\u2139) pass 0$/,
  /^Could not find '.*'$/,
  // Vitest, Jest and Mocha
  /^(?:Error: )?No tests?(?: files)? found/,
  /^\s*Tests:?\s+(?:no tests|0 total|(?:\d+ (?:skipped|todo)(?: \||,)? ?)+(?:\(\d+\)|\d+ total))/,
  /^\s*0 passing\b/,
  // pytest and unittest
  /^(?:=+ )?(?:no tests ran|(?:\d+ (?:skipped|deselected|warnings?),? ?)+) ?in \d/,
  /^Ran 0 tests\b/,
  // Go and Cargo
  /^(?:ok|\?)\s.*\[no (?:tests to run|test files)\]$|^testing: warning: no tests to run/,
  /^test result: ok\. 0 passed; 0 failed/,
];

/** A runner may say that of one package or one kind of test, and have run others. */
const SOME_RAN = [
  /^(?:#|\u2139) fail [1-9]/,
  /\b[1-9]\d* (?:passed|failed|passing|failing|xfailed|xpassed)\b/,
  /^Ran [1-9]\d* tests?\b/,
  /^(?:ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*\[no tests to run\])|^\s*--- (?:PASS|FAIL):/,
];

const SOME_FAILED = /^(?:#|\u2139) fail [1-9]|^\s*(?:Tests:?\s+|=+ )?[1-9]\d* (?:failed|failing)\b/;
/** A command that would hide its runner's exit code. Package managers and make print the commands that they run. */
const PIPED_COMMAND = /^[^!|\s].*[^|]\|\s*(?:tee|tail|cat|head)\b[^|;]*$/;

const NODE_TOTAL = /^(?:#|\u2139) pass (?<count>[1-9]\d*)$/;
/** From Node 22 on, a file in which a name filter leaves no test counts as one that has passed. */
const NODE_FILE = /^(?:ok \d+ - |\u2714 )\S+\.[cm]?[jt]sx?(?: \([\d.]+ms\))?$/;
const NODE_FILTER = /--test-(?:name|skip)-pattern/;

/** Follows the output of one command. */
export class TestCount {
  #saysNone = false;
  #saysSome = false;
  #saysFailed = false;
  #isPiped: boolean;
  #nodePasses = 0;
  #nodeFiles = 0;
  #hasNodeFilter: boolean;

  constructor(command: string) {
    this.#hasNodeFilter = NODE_FILTER.test(command);
    this.#isPiped = command.split("\n").some((line) => PIPED_COMMAND.test(line));
  }

  /** Takes whole lines. */
  read(lines: string): void {
    for (const line of lines.split(/\r?\n/).map((each) => each.slice(0, 500).trimEnd())) {
      this.#saysNone ||= NONE_RAN.some((pattern) => pattern.test(line));
      this.#saysSome ||= SOME_RAN.some((pattern) => pattern.test(line));
      this.#saysFailed ||= SOME_FAILED.test(line);
      this.#isPiped ||= PIPED_COMMAND.test(line);
      this.#hasNodeFilter ||= NODE_FILTER.test(line);
      this.#nodePasses += Number(NODE_TOTAL.exec(line)?.groups?.count ?? 0);
      if (NODE_FILE.test(line)) this.#nodeFiles++;
    }
  }

  get hidesFailure(): boolean {
    return this.#isPiped && this.#saysFailed;
  }

  get ranNoTest(): boolean {
    const emptyFiles = this.#hasNodeFilter ? this.#nodeFiles : 0;
    if (this.#saysSome || this.#nodePasses > emptyFiles) return false;
    return this.#saysNone || this.#nodePasses > 0;
  }
}
