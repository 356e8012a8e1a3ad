// A project in which a shell script stands in for a host. The real hosts are in test/real-hosts/.
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { sandbox } from "../support/index.js";
import { plan, task } from "../support/plans.js";

const SANDBOX_TOOLS = ["bwrap", "socat", "slirp4netns", "iptables", "nsenter"];
const ORDINARY_TOOLS = ["sh", "git", "touch", "cat", "sleep"];

/** Makes the file that the task's check asks for. */
export const WORK = 'touch "$LOOPFILE_TASK"';
export const print = (...events) =>
  events.map((event) => `echo '${JSON.stringify(event)}'`).join("\n");

/** The PATH holds no program of this machine's that a sandbox needs, nor any agent. */
export function standIn(host, script = WORK, files = {}) {
  const tasks = ["T1", "T2", "T3"].map((id) => task(id, "todo", `checks: test -f ${id}`));
  const box = sandbox({ "plan.md": plan(...tasks), ...files }).commit();
  box.write({
    [`../bin/${host}`]: `#!/bin/sh\necho "$*" >> "${box.base}/calls"\n${script}\n`,
    ...Object.fromEntries(SANDBOX_TOOLS.map((name) => [`../bin/${name}`, "#!/bin/sh\n"])),
  });
  for (const name of ORDINARY_TOOLS) {
    const place = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
    symlinkSync(place, box.path(`../bin/${name}`));
  }
  const isOfHost = (name) => /^(?:GEMINI|OPENCODE|XDG)_/.test(name);
  for (const name of Object.keys(box.env).filter(isOfHost)) delete box.env[name];
  box.env.PATH = box.path("../bin");
  return {
    box,
    run: (flags = [], options) => box.json(["run", "--agent", host, ...flags], options),
    /** The arguments of each turn. */
    calls: () => (box.has("../calls") ? box.read("../calls").trimEnd().split("\n") : []),
  };
}
