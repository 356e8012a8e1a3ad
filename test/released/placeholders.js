import { spawnSync } from "node:child_process";
import { existsSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { BUILD } from "../support/sandbox.js";

const PID_NAMESPACE = "/proc/self/ns/pid";

/** The 32-bit FNV-1a of spec/runtime.md. It is written out here, so that a change to ours is noticed. */
function shortHash(text) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** What a release stores about the machine and the place that it runs in, by placeholder. */
function localValues(box) {
  const namespace = existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : undefined;
  return {
    "{{host}}:{{sandbox}}": `${hostname()}:${box.base}`,
    "{{sandbox}}": box.base,
    "{{build}}": BUILD,
    "{{node}}": process.execPath,
    "{{machine}}": shortHash(`${hostname()} ${namespace}`),
    "{{state-folder}}": shortHash(box.path(".loopfile")),
  };
}

/** Gives a function that takes this machine out of a text or a file's name. */
export function anonymizer(box) {
  const values = Object.entries(localValues(box));
  return (text) => {
    let result = text;
    for (const [placeholder, value] of values) result = result.replaceAll(value, placeholder);
    return result
      .replace(/\d+(?=-\d+-\{\{machine\}\})/g, "{{ended-process}}")
      .replace(/(?<="pid": )\d+/g, "{{ended-process}}");
  };
}

/** Gives the reverse: the result is what the release would have stored in this sandbox. */
export function localizer(box) {
  // A recorded process id might belong to a stranger here.
  const values = { ...localValues(box), "{{ended-process}}": String(spawnSync("true").pid) };
  return (text) => {
    let result = text;
    for (const [placeholder, value] of Object.entries(values)) {
      result = result.replaceAll(placeholder, value);
    }
    return result;
  };
}
