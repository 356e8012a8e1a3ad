import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { run } from "../../dist/lib/node.js";
import { RUN_OPTION_LIST } from "../../src/loop/run/option-table.ts";
import { plan, ROOT, sandbox, task } from "../support/index.js";

const settingsSchema = JSON.parse(readFileSync(`${ROOT}/schemas/settings.schema.json`, "utf8"));

describe("each option of run", () => {
  test.each(RUN_OPTION_LIST)("is checked by the library: $key", async ({ key }) => {
    const box = sandbox({ "plan.md": plan(task("A")) });
    await expect(run("plan.md", { cwd: box.dir, [key]: {} })).rejects.toMatchObject({
      code: "usage",
      message: expect.stringContaining(`"options.${key}" is an object`),
    });
  });

  test("is a flag if it has a help", () => {
    const { stdout } = sandbox().run("run --help");
    for (const { help } of RUN_OPTION_LIST) if (help) expect(stdout).toContain(help);
  });

  test("is a setting if it has a hint, and only then", () => {
    const hinted = RUN_OPTION_LIST.filter(({ hint }) => hint).map(({ key }) => key);
    expect(Object.keys(settingsSchema.properties.run.properties)).toEqual(hinted);
  });
});
