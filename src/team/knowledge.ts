import { join, resolve } from "node:path";
import { invalid, refused, usage } from "../checker/base/errors.ts";
import { quote } from "../checker/base/words.ts";
import { artifactKey } from "../checker/formats/team-journal/team.ts";
import { type Call, requireAllowed } from "../store/call.ts";
import { type Project, projectOf } from "../store/root.ts";
import { transact } from "../store/transaction.ts";
import { pathFrom, readBytes, realPath, statOf, withFileErrors } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { appendEntry, readTeam } from "./journal.ts";

const LARGEST_ARTIFACT = 256 * 2 ** 20;

export function addNote(
  given: { content: string; kind?: string; provenance?: string; verified?: boolean },
  call: Call,
) {
  const {
    content,
    kind = "fact",
    provenance = call.worker ?? "a person",
    verified = false,
  } = given;
  return appendEntry(call, () => ({ type: "note", kind, content, provenance, verified })).written;
}

function contentOf(path: string, call: Call): Uint8Array {
  const file = resolve(call.cwd, path);
  requireAllowed(call, file);
  const bytes = withFileErrors("read", path, () => readBytes(file, LARGEST_ARTIFACT));
  if (bytes.length > LARGEST_ARTIFACT)
    throw refused("too-large", `${path} is larger than the limit of 256 MiB.`);
  return bytes;
}

/** An input that names a file stands for its path and its content; any other, for itself. */
function fingerprints(inputs: readonly string[], call: Call): string[] {
  const prints = inputs.map((input) => {
    const file = resolve(call.cwd, input);
    requireAllowed(call, file);
    const stats = input.length > 255 ? undefined : statOf(file);
    if (stats?.isDirectory())
      throw usage(
        `${input} is a folder. Name its files, or pass a fingerprint such as its tree hash in git.`,
      );
    if (!stats) return input;
    return `${pathFrom(projectOf(call).root, realPath(file))}=${sha256(contentOf(input, call))}`;
  });
  return [...new Set(prints)].sort();
}

export function putArtifact(
  given: { file: string; name: string; inputs?: string[]; verified?: boolean },
  call: Call,
) {
  const bytes = contentOf(given.file, call);
  const hash = sha256(bytes);
  const inputs = fingerprints(given.inputs ?? [], call);
  const { written } = appendEntry(call, (_team, transaction) => {
    transaction.share(`artifacts/${hash}`, bytes);
    return {
      type: "put",
      name: given.name,
      sha256: hash,
      inputs,
      verified: given.verified ?? false,
    };
  });
  return { ...written, name: given.name, sha256: hash };
}

/** Finds the artifact with this name and these inputs, and with `out`, copies it there. */
export function reuseArtifact(
  given: { name: string; inputs?: string[]; out?: string },
  call: Call,
) {
  const { team, shared } = readTeam(call);
  const entry = team.artifacts.get(artifactKey(given.name, fingerprints(given.inputs ?? [], call)));
  if (!entry)
    throw refused(
      "unknown-id",
      `No artifact ${quote(given.name)} was made from these inputs. Make it, and store it with "team put".`,
    );
  const stored = `artifacts/${entry.sha256}`;
  const bytes = shared.bytes(stored);
  if (!bytes || sha256(bytes) !== entry.sha256)
    throw invalid("store-error", `${shared.pathOf(stored)} is missing or damaged. Store it again.`);
  const write = (file: string) =>
    transact(shared.project, { ...call, remote: undefined }, ({ writes }) =>
      writes.write(file, bytes),
    );
  if (given.out !== undefined)
    write(checkedDestination(given.out, entry.sha256, shared.project, call));
  const local = join(shared.project.shared, stored);
  if (shared.remote && !statOf(local)) write(local);
  const { name, sha256: hash, verified, worker } = entry;
  return { version: 1, name, sha256: hash, verified, by: worker, path: given.out ?? local };
}

/** The file to copy an artifact to. It may exist only if it has that content already. */
function checkedDestination(out: string, hash: string, { root }: Project, call: Call): string {
  const file = resolve(call.cwd, out);
  requireAllowed(call, file);
  if (statOf(file) && sha256(contentOf(file, call)) !== hash)
    throw refused("exists", `${out} exists already, and is left as it is.`);
  if (/(?:^|\/)\.(?:git|loopfile)(?:\/|$)/i.test(pathFrom(root, realPath(file))))
    throw refused("bad-path", "Nothing is copied into .git or .loopfile.");
  return file;
}
