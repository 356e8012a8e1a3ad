import { describe, expect, test } from "vitest";
import { audit, checkDone, verify } from "../../dist/lib/node.js";
import { plan, sandbox, task } from "../support/index.js";

const PLAN = plan(task("A", "todo", "checks: test -f A"));
const FILES = { "plan.md": PLAN, A: "a\n", "src/b ü.js": "b\n", ".gitignore": "out/\n" };
const actionIn = (box) => box.json("check-done --fresh").action;

describe("fresh proof", () => {
  const proved = (prepare = "") => {
    const box = sandbox(FILES).commit();
    expect(box.sh(`echo new > new; echo more >> A; ${prepare}\nloopfile finish A`).exit).toBe(0);
    return box;
  };

  test.each([
    ["as it is", ""],
    ["with a link and a deleted file", "ln -s A link; rm src/*"],
    [
      "with line ends that git converts",
      "echo '* text=auto' > .gitattributes; printf 'a\\r\\n' > crlf",
    ],
    [
      "with a program, and a folder where a file was",
      "chmod +x new; git add A; rm -r src; touch src; mkdir d; touch d/a d.a d0",
    ],
    ["with a submodule", "git init -q lib; git -C lib commit -q --allow-empty -m Lib"],
  ])("survives a commit and a clone: %s", (_name, prepare) => {
    const box = proved(prepare);
    expect(actionIn(box)).toBeNull();
    expect(actionIn(box.commit())).toBeNull();
    expect(actionIn(box.clone("other"))).toBeNull();
  });

  test.each([
    ["an edit", "echo x >> A", "verify"],
    [
      "an edit that git is told to overlook",
      "git update-index --assume-unchanged src/*; echo x >> src/*",
      "verify",
    ],
    [
      "such an edit to the first file",
      "git update-index --skip-worktree .gitignore; echo x >> .gitignore",
      "verify",
    ],
    ["a sparse checkout", "git add --all; git update-index --skip-worktree src/*; rm src/*", null],
    ["a committed edit", "echo x >> A; git commit -qam Edit", "verify"],
    ["a new file", "touch src/c", "verify"],
    ["a deletion", "rm src/*", "verify"],
    ["a rename", "git mv src lib", "verify"],
    ["a change of mode", "chmod +x A", "verify"],
    [
      "a change of mode that git does not keep",
      "git config core.fileMode false; chmod +x A new",
      null,
    ],
    ["a stash", "git stash push -q -- A", "verify"],
    ["an edit that is undone", "cp A ../A; echo x >> A; cp ../A A", null],
    ["staging", "git add --all", null],
    ["logs and ignored files", "mkdir out; touch out/a nohup.out src/loop.log", null],
    ["a note in the plan", "echo Note >> plan.md", null],
  ])("after %s", (_name, change, action) => {
    const box = proved();
    box.sh(change);
    expect(actionIn(box)).toBe(action);
  });

  test("is asked for without running a check or writing a file", () => {
    const box = sandbox({ "plan.md": plan(task("A", "todo", "checks: echo >> ../runs")) }).commit();
    box.sh("loopfile finish A; touch later");
    const everything = () => box.sh("find . ../runs -type f -exec cksum {} +").stdout;
    const before = everything();
    expect(actionIn(box)).toBe("verify");
    expect(everything()).toEqual(before);
  });

  test("is made of what git would commit", () => {
    const box = proved(
      "chmod +x new; ln -s A link; rm src/*; touch é z 𝐚 ｚ; mkdir d; touch d/a d.a d0",
    );
    const [hash] = box
      .sh("git add --all; git ls-files -z -t --stage -- ':!plan.md' ':!.loopfile' | sha256sum")
      .stdout.split(" ");
    expect(box.sh("cat .loopfile/receipts/*/*").stdout).toContain(hash);
  });

  test("does not depend on which file a command prints into", () => {
    const box = proved("touch said.txt");
    expect(box.sh("loopfile check-done --fresh 2>> said.txt").exit).toBe(0);
    expect(box.sh("loopfile check-done --fresh > new.txt").exit).toBe(0);
    expect(
      box.sh("loopfile verify >> said.txt; echo More >> said.txt; loopfile check-done --fresh")
        .exit,
    ).toBe(0);
  });

  test("that is stale has the changed files in its prompt", () =>
    expect(
      proved().sh("sleep 0.05; touch notes.txt; loopfile next --fresh --prompt").stdout,
    ).toMatch(/\nnotes\.txt\n/));

  test("works in the library", async () => {
    const options = { cwd: proved().write({ later: "" }).dir, fresh: true };
    expect(await checkDone("plan.md", options)).toMatchObject({
      verdict: "ready",
      action: "verify",
    });
    await verify("plan.md", options);
    expect((await checkDone("plan.md", options)).verdict).toBe("done");
    expect((await audit("plan.md", { ...options, base: "HEAD" })).tasks).toMatchObject([
      { outcome: "checked" },
    ]);
  });
});
