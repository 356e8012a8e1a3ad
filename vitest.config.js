import { SkipReporter } from "./test/support/skips.js";

/** Only a test that hangs should reach this, however busy the machine is. */
const LONGEST_MS = 15 * 60_000;

/** These folders of test/ take minutes each, or need more than Node and git. Each has an npm script of its own. */
const SLOW_SUITES = ["shipped", "runtimes", "agents", "real-hosts"];

function project(name, files) {
  return { test: { name, ...files, testTimeout: LONGEST_MS, hookTimeout: LONGEST_MS } };
}

export default {
  test: {
    maxWorkers: "100%",
    reporters: [
      "default",
      new SkipReporter({ mustRunAll: Boolean(process.env.LOOPFILE_TEST_NO_SKIPS) }),
    ],
    projects: [
      project("quick", {
        include: ["test/*/*.test.js"],
        exclude: [...SLOW_SUITES, "windows"].map((folder) => `test/${folder}/**`),
      }),
      ...SLOW_SUITES.map((name) => project(name, { include: [`test/${name}/*.test.js`] })),
    ],
  },
};
