// Keeps Prettier and Biome away from the state folder. No layout of JSON passes both, as one indents
// with spaces and the other with tabs, and by default neither reads a nested `.gitignore`. But each
// reads a nested configuration, whatever the project's own says.
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { statOf } from "../system/files.ts";
import type { Writes } from "../system/writes.ts";
import { JOBS_FOLDER, type Project } from "./root.ts";

const COMMITTED_FOLDERS = ["receipts", "states", "schemas"];

/** Prettier has no option to skip a file, but it leaves all alone that lies outside this range. */
const EMPTY_RANGE = { rangeEnd: 0 };

const FOR_RECORDS = {
  ".prettierrc.json": EMPTY_RANGE,
  "biome.json": { root: false, files: { includes: ["!**"] } },
};

/**
 * The settings are the user's file. And where a project has no configuration of its own, Prettier
 * finds this one from inside a job's worktree, whose checks must not pass for that reason.
 */
const FOR_LIVE_STATE = {
  ".prettierrc.json": {
    overrides: [
      {
        // Without a slash here, Prettier would match the exclusions against file names only.
        files: "**/*",
        excludeFiles: ["settings.json", `${JOBS_FOLDER}/*/**`],
        options: EMPTY_RANGE,
      },
    ],
  },
  "biome.json": { root: false, files: { includes: ["settings.json"] } },
};

function missingIn(folder: string, configurations: object): { file: string; text: string }[] {
  return Object.entries(configurations)
    .map(([name, value]) => ({ file: join(folder, name), text: `${JSON.stringify(value)}\n` }))
    .filter(({ file }) => !statOf(file)?.size);
}

/** These two files are ignored, as the live state is. */
export function exemptLiveState(folder: string): void {
  for (const { file, text } of missingIn(folder, FOR_LIVE_STATE)) writeFileSync(file, text);
}

/**
 * A clone has only what is committed, so each folder of records has its own two files. They come
 * with a record, so that a command which stores none leaves the work tree clean.
 */
export function exemptRecords(writes: Writes, { own }: Project): void {
  const folders = COMMITTED_FOLDERS.map((name) => join(own, name));
  for (const folder of folders.filter((each) => writes.writesInto(each))) {
    for (const { file, text } of missingIn(folder, FOR_RECORDS))
      writes.write(file, Buffer.from(text));
  }
}

export function isFormatterFile(path: string): boolean {
  return Object.hasOwn(FOR_RECORDS, basename(path));
}
