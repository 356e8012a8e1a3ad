/**
 * A vitest reporter that fails a run in which no test ran. Where `mustRunAll`, it also fails one in
 * which a test was skipped, as for a program that is not installed.
 */
export class SkipReporter {
  #mustRunAll;

  constructor({ mustRunAll }) {
    this.#mustRunAll = mustRunAll;
  }

  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    const skipped = tests.filter((test) => test.result().state === "skipped");
    if (skipped.length === tests.length) fail("No test ran.");
    else if (this.#mustRunAll) {
      for (const test of skipped) fail(`This test was skipped: ${test.fullName}`);
    }
  }
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}
