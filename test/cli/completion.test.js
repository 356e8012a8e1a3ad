import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { plan, sandbox, task } from "../support/index.js";

/** A real interactive shell in a terminal of zsh's making. It types a line and a tab, and prints what the line became. */
const typist = (shell, setUp) => `
  zmodload zsh/zpty
  zpty shell ${shell}
  zpty -w shell '${setUp}; function loopfile { printf "\\74\\74%s\\76\\76\\n" "$*"; }; function check-done { loopfile "$@"; }'
  for line in "$@"; do
    zpty -w shell "$line"$'\\t'
    zpty -r shell seen '*<<*>>*'
    print -r -- "\${\${seen##*<<}%%>>*}"
  done`;

const CASES = [
  ["loopfile fini", "finish"],
  ["loopfile team deleg", "team delegate"],
  ["loopfile run --max-c", "run --max-cost"],
  ["loopfile run --agent cl", "run --agent claude"],
  ["loopfile validate --strict --reporter sa", "validate --strict --reporter sarif"],
  ["loopfile install vsc", "install vscode"],
  ["loopfile next my-p", "next my-plan.md"],
  ["loopfile init --from my-p", "init --from my-plan.md"],
  ["loopfile run -- agent --max-c", "run -- agent --max-c"],
  ["check-done --fre", "--fresh"],
  ["loopfile finish log", "finish login"],
  ["loopfile finish login my-p", "finish login my-plan.md"],
  ["loopfile add Next --depends-on log", "add Next --depends-on login"],
  ["loopfile run --task log", "run --task login"],
  ["loopfile show odd", "show odd$(echo);x"],
];
const FILES = { "my-plan.md": "", "plan.md": plan(task("login"), task("odd$(echo);x")) };
const lacks = (shell) => Boolean(spawnSync(shell, ["--version"]).error);

describe("a tab completes commands, flags, their values, task ids and files", () => {
  test.skipIf(lacks("zsh")).each([
    ["bash --norc -i", 'eval "$(loopfile completion bash)"'],
    ["zsh -f -i", 'autoload compinit; compinit -u -D; eval "$(loopfile completion zsh)"'],
  ])("in %s", (shell, setUp) => {
    const words = ["-fc", typist(shell, setUp), "zsh", ...CASES.map(([typed]) => typed)];
    const { stdout } = sandbox(FILES).exec("zsh", words, {
      timeout: 60_000,
      env: { TERM: "dumb" },
    });
    expect(stdout.trimEnd().split("\n")).toEqual(CASES.map(([, completed]) => completed));
  });

  test.skipIf(lacks("fish"))("in fish", () => {
    const script =
      "loopfile completion fish | source; for line in $argv; echo (complete -C $line | cut -f 1); end";
    const { stdout } = sandbox(FILES).exec("fish", [
      "--no-config",
      "-c",
      script,
      ...CASES.map(([typed]) => typed),
    ]);
    expect(stdout.split("\n").slice(0, -1)).toEqual(
      CASES.map(([typed, completed]) =>
        typed.endsWith(completed) ? "" : completed.split(" ").at(-1),
      ),
    );
  });
});
