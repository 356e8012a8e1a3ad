// Which files judge a task's work. This goes by names alone. What a change to one means is never read
// from its text: the checks are run again with the file as it was.

/**
 * - `test`: a test, a fixture or a snapshot. One that is new judges nothing yet.
 * - `config`: it tells a runner what to run, so a new one counts too.
 * - `script`: it is named like a script that runs checks. It counts if a check mentions it.
 * - `package`, `makefile`, `sections`, `vite`: only a part of it counts. The rest belongs to the work.
 */
export type JudgeKind = "test" | "config" | "script" | "package" | "makefile" | "sections" | "vite";

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|e2e|fixtures|testdata|snapshots|__(?:tests|fixtures|snapshots|mocks)__)\//i;
const TEST_NAMES = [
  /[._-](?:test|spec)s?(?:-d)?\.\w+$/i,
  /^tests?(?:[_-].*)?\.(?:[cm]?[jt]sx?|py|rb|rs|go|c|cc|cpp|php|sh|lua|pl)$/,
  /\.(?:snap|ambr|golden|bats|t)$/,
  /(?:^|[._-])(?:expected|golden)(?:[._-].*)?\.(?:txt|json|csv|html|xml|ya?ml)$/i,
];
const CONFIG_NAMES = [
  /^(?:conftest|sitecustomize|usercustomize|noxfile)\.py$|^\.?pytest\.(?:ini|toml)$/,
  /^(?:jest|vitest|ava|playwright|cypress|karma|wdio|node)\.(?:[\w-]+\.)*(?:conf|config|setup|workspace)\./,
  /^setupTests\.|^\.(?:mocharc|taprc|rspec|npmrc)\b|^phpunit\.xml|^nextest\.toml$|^pnpm-workspace\.yaml$/,
];
/** Cargo takes the program that runs its tests from here. */
const CARGO_CONFIG = /(?:^|\/)\.cargo\/config(?:\.toml)?$/;
const SCRIPT_NAME = /(?:^|[._-])(?:checks?|tests?|runtests?|verify|ci)(?:[._-]|$)/i;
const SCRIPT_PLACE =
  /\.(?:sh|bash|bat|cmd|ps1)$|(?:^|\/)(?:scripts?|bin|tools|\.?ci)\/|^[^/]+\.(?:[cm]?js|py)$/;
const INSTALLED = /(?:^|\/)(?:node_modules|vendor|__pycache__|\.pytest_cache)\//;

export function judgeKindOf(path: string): JudgeKind | undefined {
  if (INSTALLED.test(path)) return undefined;
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (CONFIG_NAMES.some((each) => each.test(name)) || CARGO_CONFIG.test(path)) return "config";
  if (TEST_FOLDER.test(path) || TEST_NAMES.some((each) => each.test(name))) return "test";
  if (name === "package.json") return "package";
  if (/^vite\.config\.[cm]?[jt]s$/.test(name)) return "vite";
  if (/^(?:GNUm|M|m)akefile$|\.mk$/.test(name)) return "makefile";
  if (/^(?:pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml)$/.test(name)) return "sections";
  return SCRIPT_NAME.test(name) && SCRIPT_PLACE.test(path) ? "script" : undefined;
}
