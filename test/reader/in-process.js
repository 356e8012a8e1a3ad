import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { transformSync } from "esbuild";
import { ROOT } from "../support/index.js";

export const READER = `${ROOT}/examples/reader/reader.ts`;
export const SOURCE = readFileSync(READER, "utf8");

const require = createRequire(READER);
const { Ajv } = require("ajv");
/** One Ajv for all runs, since compiling the schemas takes far longer than reading a plan. */
const ajv = new Ajv();
const modules = {
  ajv: {
    Ajv: function sharedAjv() {
      return ajv;
    },
  },
  "remark-parse": (await import("remark-parse")).default,
  unified: await import("unified"),
};

/** Runs the reader's source in this process, as the conformance runner would run its command. */
export function readerFrom(source) {
  const { code } = transformSync(source, { loader: "ts", format: "cjs" });
  const main = new Function("require", "process", "console", code);
  return async (args, cwd, env = {}) => {
    const ownProcess = { argv: ["deno", READER, ...args], env };
    let stdout = "";
    const log = (line) => {
      stdout += line;
    };
    process.chdir(cwd);
    try {
      main((name) => modules[name] ?? require(name), ownProcess, { log, error() {} });
    } finally {
      process.chdir(ROOT);
    }
    return { exit: ownProcess.exitCode, stdout };
  };
}
