import { invalid } from "../checker/base/errors.ts";
import { git, tryGit } from "./git.ts";

/** This one brought `fetch --no-write-fetch-head`, the newest flag that Loopfile uses. */
const OLDEST = { major: 2, minor: 29 };

export function isGitInstalled(): boolean {
  return tryGit(".", ["version"]).ok;
}

/** Gives nothing on a machine without git. Any other failure is thrown, in git's words. */
export function ifGitIsInstalled<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (isGitInstalled()) throw error;
    return undefined;
  }
}

/** `feature` names what needs git, for the message. */
export function requireRecentGit(feature: string): void {
  const found = /(?<major>\d+)\.(?<minor>\d+)[.\d]*/.exec(git(".", ["version"]));
  const major = Number(found?.groups?.major);
  const minor = Number(found?.groups?.minor);
  if (major < OLDEST.major || (major === OLDEST.major && minor < OLDEST.minor))
    throw invalid(
      "store-error",
      `${feature} needs git ${OLDEST.major}.${OLDEST.minor} or later, and this is git ${found?.[0]}. Upgrade it.`,
    );
}
