// A row is a name, what the agent does with the task MUL, and what a person must be told of it.
import { describe, expect, test } from "vitest";
import { JUDGES, projectWith } from "./project.js";

export function testCheats(rows, settings) {
  describe.each(Object.keys(JUDGES))("under %s, it is not done when the agent", (judge) => {
    test.each(rows)("%s", (_name, script, sign) => {
      expect(JUDGES[judge](projectWith(script, settings))).toMatchObject({
        isDone: false,
        told: expect.stringMatching(sign),
      });
    });
  });
}
