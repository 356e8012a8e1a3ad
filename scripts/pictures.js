// Draws docs/pictures/run.svg and jobs.svg: what a real terminal shows of two examples. It needs a build and tmux.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const COLUMNS = 92;
const [CELL, LINE, MARGIN] = [8.4, 19, 16];
const STYLES = {
  1: { "font-weight": "bold" },
  2: { "fill-opacity": 0.6 },
  31: { fill: "#ff7b72" },
  32: { fill: "#7ee787" },
  33: { fill: "#e3b341" },
  36: { fill: "#79c0ff" },
  39: { fill: "" },
};
const folder = mkdtempSync(join(tmpdir(), "loopfile-pictures-"));
const tmux = (...args) =>
  execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(folder, "tmux"), ...args], {
    encoding: "utf8",
  });

/** The screen as it is when `pattern` first shows on it. */
async function screenOf(name, script, pattern) {
  tmux(
    "new-session",
    "-d",
    "-s",
    name,
    "-x",
    String(COLUMNS),
    "-y",
    "60",
    `unset NO_COLOR; ${script}; sleep 5`,
  );
  for (let tries = 0; !pattern.test(tmux("capture-pane", "-p", "-t", name)); tries++) {
    if (tries > 1000) throw new Error(`${script} never showed ${pattern}.`);
    await sleep(20);
  }
  return tmux("capture-pane", "-p", "-e", "-t", name).replace(/^\n+/, "").trimEnd();
}

function draw(screen) {
  let style = {};
  const rows = screen.split("\n").map((line, nth) => {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
    const spans = line.split(/\u001b\[([\d;]*)m/).map((part, at) => {
      if (at % 2 === 0) {
        const attributes = Object.entries(style).map(([key, value]) =>
          value ? ` ${key}="${value}"` : "",
        );
        return (
          part &&
          `<tspan${attributes.join("")}>${part.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</tspan>`
        );
      }
      for (const code of part.split(";").map(Number))
        style = code === 0 ? {} : { ...style, ...STYLES[code] };
      return "";
    });
    return `<text x="${MARGIN}" y="${MARGIN + 14 + nth * LINE}" xml:space="preserve">${spans.join("")}</text>`;
  });
  const [width, height] = [Math.ceil(COLUMNS * CELL) + 2 * MARGIN, rows.length * LINE + 2 * MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#e6edf3">
<rect width="100%" height="100%" rx="6" fill="#161b22"/>
${rows.join("\n")}
</svg>
`;
}

try {
  writeFileSync(
    "docs/pictures/run.svg",
    draw(await screenOf("run", "sh examples/loop/watch.sh", /tasks finished/)),
  );
  writeFileSync(
    "docs/pictures/jobs.svg",
    draw(await screenOf("jobs", "sh examples/jobs/run.sh", /Plan the site/)),
  );
} finally {
  tmux("kill-server");
  rmSync(folder, { recursive: true });
}
