import { clip, oneLine, sentence } from "../checker/base/words.ts";
import { gitWithHooks, pathspecsOf } from "./git.ts";

const LONGEST_REFUSAL = 600;

/**
 * Makes a commit as the user would: with their name, their signature and their hooks. It holds what
 * is staged, or `only` some paths. Gives the words of git or of a hook if it is refused.
 */
export async function commitWithHooks(
  cwd: string,
  subject: string,
  signal: AbortSignal,
  { only }: { only?: readonly string[] } = {},
): Promise<string | undefined> {
  const paths = only && pathspecsOf(only);
  const args = ["commit", "--quiet", "-m", subject, ...(paths ? ["--only", ...paths.flags] : [])];
  const { ending, how, output } = await gitWithHooks(cwd, args, signal, paths?.input);
  if (ending === "passed") return undefined;
  return sentence(clip(oneLine(output), LONGEST_REFUSAL) || `git ${how}`);
}
