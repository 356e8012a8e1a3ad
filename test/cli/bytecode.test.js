import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT, sandbox } from "../support/index.js";

/** Says on standard error what became of the bytecode, and first changes what the runtime says of itself. */
const spyAfter = (disguise) => `${disguise}
const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    console.error(!options.cachedData ? "not used" : this.cachedDataRejected ? "rejected" : "used");
  }
};`;

/** Runs a copy of `check-done` on a finished plan. */
function checkDone({ disguise = "", damage = (bytes) => bytes }) {
  const box = sandbox({ "TODO.md": "- [x] T1 One\n", "spy.cjs": spyAfter(disguise) });
  for (const name of ["check-done.js", "quick.js", "package.json"])
    cpSync(`${ROOT}/dist/${name}`, box.path(`dist/${name}`));
  writeFileSync(box.path("dist/quick.cache"), damage(readFileSync(`${ROOT}/dist/quick.cache`)));
  const { exit, stderr } = box.exec(process.execPath, [
    "--require",
    "./spy.cjs",
    "dist/check-done.js",
    "TODO.md",
  ]);
  return { exit, bytecode: stderr.trim() };
}

const pretend = (key, value) => `Object.defineProperty(process, "${key}", { value: ${value} });`;

function flipByteAt(share) {
  return (bytes) => {
    bytes[Math.floor(bytes.length * share)] ^= 0xff;
    return bytes;
  };
}

test("the runtime that wrote the bytecode starts from it", () => {
  expect(checkDone({})).toEqual({ exit: 0, bytecode: "used" });
});

test.each([
  ["another version of Node", pretend("versions", '{ ...process.versions, node: "20.99.9" }')],
  [
    "another version of V8",
    pretend("versions", '{ ...process.versions, v8: "11.3.244.8-node.99" }'),
  ],
  ["another processor", pretend("arch", '"other"')],
  ["another build of the same version", pretend("execPath", "__filename")],
])("%s never sees it", (_name, disguise) => {
  expect(checkDone({ disguise })).toEqual({ exit: 0, bytecode: "not used" });
});

test.each([
  ["is empty", () => ""],
  ["is cut off", (bytes) => bytes.subarray(0, bytes.length - 4096)],
  ["has only its first line", (bytes) => bytes.subarray(0, bytes.indexOf("\n") + 1)],
  ["has a page of zeros", (bytes) => bytes.fill(0, 8192, 12_288)],
  ["has a wrong byte near its start", flipByteAt(0.01)],
  ["has a wrong byte near its end", flipByteAt(0.9)],
])("a cache that %s is harmless", (_name, damage) => {
  expect(checkDone({ damage })).toEqual({ exit: 0, bytecode: "not used" });
});
