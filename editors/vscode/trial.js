// Tries loopfile.vsix in a real VS Code: code-server on loopback, driven through Chromium.
// Usage: node editors/vscode/trial.js [folder for screenshots]. Both programs have to be on the PATH.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { ROOT, Sandbox, until } from "../../test/support/sandbox.js";

const PLAN = `---
id: login
title: Login
status: active
---

## T-01: Design the schema

\`\`\`task
id: T-01
status: done
\`\`\`

## T-02: Add the endpoints

\`\`\`task
id: T-02
status: todo
checks: npm test
\`\`\`

## T-03: Build the form

\`\`\`task
id: T-03
status: tdoo
depends_on: [T-02]
\`\`\`
`;
const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "chat.disableAIFeatures": true,
  "json.schemaDownload.enable": false,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
};

const box = new Sandbox({
  "plan.md": PLAN,
  "package.json": '{ "scripts": { "test": "touch a-check-ran" } }',
  "notes.md": "# Notes\n",
  "TODO.md": "- [x] T1 One\n- [ ] T2 Print $(bug)\n",
  ".taw/task-loop.json":
    '{\n"version": 1,\n"tasks": [{ "id": "A", "title": "a", "status": "passed" }]\n}\n',
  "empty/plan.md": "",
  "blank.md": "",
  "prd.json":
    '{ "userStories": [\n{ "id": "US-1", "title": "Log in", "passes": false },\n{\n"id": "US-2",\n"passes": true\n}\n] }\n',
  "broken/task-loop.json":
    '{\n"version": 1,\n"tasks": [{ "id": "A" "title": "a", "status": "passed" }]\n}\n',
  ".loopfile/settings.json":
    '{\n"cheks": [],\n"run": { "agent": "claud", "timeout": "ten minutes" }\n}\n',
  "tasks/pending/ui/T-03.md": "---\nid: T-03\ntitle: Draw the form\n---\n",
  "docs/decision.md": "---\nid: 1\ntitle: Use SQL\nstatus: accepted\n---\n- [ ] Review\n",
  "workplans/api.md": PLAN.replace("login", "API")
    .replace("tdoo", "todo")
    .replace("[T-02]", "[DB#T-01]"),
  "workplans/db.md": PLAN.replace("login", "DB").replace("tdoo", "todo"),
  "../data/User/settings.json": JSON.stringify(SETTINGS),
});
const shots = resolve(process.argv[2] ?? join(import.meta.dirname, "out"));
const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
// code-server needs the Node that is installed beside it.
const env = {
  PATH: `${dirname(which("code-server"))}:${process.env.PATH}`,
  HOME: box.env.HOME,
  EXTENSIONS_GALLERY: "{}",
};
const own = [
  "--user-data-dir",
  box.path("../data"),
  "--extensions-dir",
  box.path("../extensions"),
  "--disable-telemetry",
  "--disable-update-check",
];
execFileSync("code-server", [...own, "--install-extension", join(ROOT, "loopfile.vsix")], {
  env,
  stdio: "inherit",
});
const server = spawn(
  "code-server",
  [...own, "--auth", "none", "--bind-addr", "127.0.0.1:0", box.dir],
  {
    env,
    detached: true,
  },
);
let log = "";
server.stdout.on("data", (text) => (log += text));
let browser;
try {
  await until(() => /listening on http\S+/.test(log));
  const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(log);
  browser = await chromium.launch({
    executablePath: which("chromium"),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"],
  });
  const page = await browser.newPage({ viewport: { width: 1000, height: 690 } });
  page.setDefaultTimeout(30_000);
  await page.goto(address);
  await tryOut(page).finally(() => page.screenshot({ path: join(shots, "last.png") }));
  assert.equal(box.has("a-check-ran"), false);
  console.log(`The extension works. The screenshots are in ${shots}.`);
} finally {
  await browser?.close();
  process.kill(-server.pid);
  await once(server, "exit");
  box.remove();
}

async function tryOut(page) {
  const { keyboard } = page;
  const sees = (selector, hasText) =>
    page.locator(selector, { hasText }).locator("visible=true").first().waitFor();
  const shoot = (name) =>
    page.screenshot({ path: join(shots, `${name}.png`), animations: "disabled" });
  const status = '[id="loopfile.loopfile.verdict"]';
  async function goTo(place, choice) {
    await keyboard.press("Control+P");
    await sees(".quick-input-widget");
    await keyboard.type(place);
    await sees(".quick-input-list .monaco-list-row.focused", choice);
    await keyboard.press("Enter");
    await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
    // A file's editor takes keys only once it has loaded.
    if (!/^[:>]/.test(place)) await sees(`.monaco-editor.focused[data-uri$="${place}"]`);
  }
  async function hoverAt(place, text) {
    await goTo(place, /line/);
    await keyboard.press("Control+K");
    await keyboard.press("Control+I");
    await sees(".monaco-hover", text);
  }

  await sees(".explorer-item", "plan.md");
  await goTo("plan.md", "plan.md");
  await sees(status, "Plan: invalid");
  await hoverAt(":26:10", "unknown-status");
  await shoot("diagnostic");
  await keyboard.press("Escape");
  await keyboard.press("Control+.");
  await sees(".action-widget", "Change to todo");
  await shoot("quick-fix");
  await keyboard.press("Enter");
  await sees(status, "Plan: ready, 1 of 3; next: T-02 Add the endpoints");

  await hoverAt(":25:6", "Waits for T-02");
  await shoot("hover");
  await keyboard.press("Escape");
  await goTo(":27:18", /line/);
  await keyboard.type(", ");
  await sees(".suggest-widget", "T-01");
  await shoot("completion");
  await keyboard.press("Escape");

  await goTo("notes.md", "notes.md");
  await page.locator(status).waitFor({ state: "hidden" });
  await goTo("TODO.md", "TODO.md");
  await sees(status, "next: T2 Print $(bug)");
  await goTo(".taw/task-loop.json", ".taw");
  await sees(status, "Plan: done");
  await hoverAt(":2:3", /version/i);
  await keyboard.press("Escape");

  // A starter plan, from completion and from the command.
  await goTo("empty/plan.md", "empty");
  await keyboard.press("Control+Space");
  await sees(".suggest-widget", "plan");
  await shoot("starter");
  await keyboard.press("Enter");
  await sees(status, "Plan: ready, 0 of 1");
  await goTo("blank.md", "blank.md");
  await page.locator(status).waitFor({ state: "hidden" });
  await goTo(">Loopfile: New Plan", "New Plan");
  await sees(status, "Plan: ready, 0 of 1");

  // Hints in JSON, and a change that is made in a terminal.
  await goTo("prd.json", "prd.json");
  await hoverAt(":5:4", "once the story is done");
  await keyboard.press("Escape");
  await goTo(":4:14", /line/);
  await keyboard.type('\n"');
  await sees(".suggest-widget", "acceptanceCriteria");
  await shoot("json");
  await keyboard.press("Escape");
  await goTo(">File: Revert File", "Revert File");
  box.run(["block", "US-1", "prd.json", "--reason", "No key"]);
  await sees(status, "Plan: blocked, 1 of 2; US-1 is blocked: No key");

  // A run, whose agent works until it is told to end.
  await goTo("TODO.md", "TODO.md");
  const agent = "while [ ! -f ../end ]; do sleep 0.1; done";
  const run = box.start([
    "run",
    "TODO.md",
    "--no-defaults",
    "--tries",
    "1",
    "--",
    "sh",
    "-c",
    agent,
  ]);
  await sees(status, /Plan: waiting, 1 of 2; T2 is held by run-/);
  await shoot("run");
  box.write({ "../end": "" });
  await run.done;

  await goTo("T-03.md", "T-03.md");
  await sees(status, "next: T-03 Draw the form");
  await goTo("decision.md", "decision.md");
  await page.locator(status).waitFor({ state: "hidden" });
  await goTo("api.md", "api.md");
  await goTo(":27:16", /line/);
  await keyboard.press("F12");
  await sees(".tab.active", "db.md");

  // Each fault is listed once, also one that VS Code finds too.
  await goTo(".loopfile/settings.json", "settings.json");
  await goTo("broken/task-loop.json", "broken");
  await sees(status, "Plan: invalid");
  await goTo(">Problems: Focus on Problems View", "Problems View");
  await goTo(">View: Toggle Maximized Panel", "Maximized Panel");
  const rows = page.locator(".markers-panel .marker-message");
  for (const text of ["cheks", "claud", "ten minutes", /comma/i]) {
    await sees(".markers-panel .marker-message", text);
    assert.equal(await rows.filter({ hasText: text }).count(), 1);
  }
  await shoot("problems");
}
