import { posixWord } from "../../checker/base/words.ts";

interface Word {
  name: string;
  help: string;
}

interface CompletedFlag extends Word {
  /** Nothing for a flag that takes no value. An empty list stands for any file. */
  values: readonly string[] | undefined;
  isTaskId: boolean | undefined;
}

/** What may follow the words `typed`. Where there are no `words`, that is a file. */
export interface Context {
  typed: string;
  words: Word[];
  startsWithTaskId?: boolean | undefined;
  flags: CompletedFlag[];
}

const LIST_IDS = "command loopfile completion --ids 2>/dev/null";

/** Writes words as the items of an array in one shell. */
type Offer = (words: readonly Word[]) => string;

/** What is typed, and the space after it. */
function prefixOf({ typed }: Context): string {
  return typed === "" ? "" : `${typed} `;
}

/** A command goes on after any further words. A family, or the start of the line, takes only the very next one. */
function wildcardOf({ flags }: Context): string {
  return flags.length > 0 ? "*" : "";
}

/** One branch of the outer `case`. The inner one sees `line` and `word` with a slash between them. */
function branchFor(context: Context, offer: Offer): string {
  const lines = [`    "${prefixOf(context)}"${wildcardOf(context)}) case "$line/$word" in`];
  for (const { name, values, isTaskId } of context.flags) {
    if (isTaskId) lines.push(`      *" --${name} /"*) ids=yes ;;`);
    if (!values || isTaskId) continue;
    const words = values.map((value) => ({ name: value, help: "" }));
    lines.push(`      *" --${name} /"*) offers=(${offer(words)}) ;;`);
  }
  const flagWords = context.flags.map(({ name, help }) => ({ name: `--${name}`, help }));
  lines.push(
    `      *" /-"*) offers=(${offer(flagWords)}) ;;`,
    ...(context.startsWithTaskId ? [`      "${prefixOf(context)}/"*) ids=yes ;;`] : []),
    `      *) offers=(${offer(context.words)}) ;;`,
    "    esac ;;",
  );
  return lines.join("\n");
}

/** For bash and zsh: fills the array `offers` from `line`, the words before the cursor, and `word`, the one under it. It sets `ids` where a task is meant. */
function chooser(contexts: readonly Context[], offer: Offer): string {
  const afterDoubleDash = '    *" -- "*) ;;';
  const branches = contexts.map((context) => branchFor(context, offer));
  return ["  case $line in", afterDoubleDash, ...branches, "  esac"].join("\n");
}

const offerInBash: Offer = (words) => words.map(({ name }) => name).join(" ");
const offerInZsh: Offer = (words) =>
  words.map(({ name, help }) => posixWord(help ? `${name}:${help}` : name)).join(" ");

function bash(contexts: readonly Context[]): string {
  return `_loopfile() {
  local word=\${COMP_WORDS[COMP_CWORD]} line= ids= each offers=()
  [[ $1 == *check-done ]] && line="check-done "
  for ((each = 1; each < COMP_CWORD; each++)); do line+="\${COMP_WORDS[each]} "; done
${chooser(contexts, offerInBash)}
  COMPREPLY=($(compgen -W "\${offers[*]}" -- "$word"))
  # An id is any text, which compgen would evaluate.
  [[ $ids ]] && while IFS= read -r each; do
    [[ $each == "$word"* ]] && COMPREPLY+=("$(printf %q "$each")")
  done < <(${LIST_IDS})
}
complete -o default -F _loopfile loopfile check-done
`;
}

function zsh(contexts: readonly Context[]): string {
  return `_loopfile() {
  local word=$PREFIX line= ids= each offers=()
  [[ $service == check-done ]] && line="check-done "
  for ((each = 2; each < CURRENT; each++)); do line+="$words[each] "; done
${chooser(contexts, offerInZsh)}
  if [[ $ids ]]; then compadd -- \${(f)"$(${LIST_IDS})"}
  elif (($#offers)); then _describe loopfile offers; else _files; fi
}
compdef _loopfile loopfile check-done
`;
}

function fishQuoted(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}

function fishFlag({ name, values, isTaskId }: CompletedFlag): string {
  if (isTaskId) return `-l ${name} -x -a '(${LIST_IDS})'`;
  if (!values) return `-l ${name}`;
  if (values.length === 0) return `-l ${name} -r`;
  return `-l ${name} -x -a ${fishQuoted(values.join(" "))}`;
}

function fishLines(context: Context): string[] {
  const start = `complete -c loopfile -n "__loopfile_after '${prefixOf(context)}${wildcardOf(context)}'"`;
  const ids = `complete -c loopfile -n "__loopfile_after '${prefixOf(context)}'" -f -a '(${LIST_IDS})'`;
  return [
    ...(context.startsWithTaskId ? [ids] : []),
    ...context.words.map(({ name, help }) => `${start} -f -a ${name} -d ${fishQuoted(help)}`),
    ...context.flags.map((flag) => `${start} ${fishFlag(flag)} -d ${fishQuoted(flag.help)}`),
  ];
}

function fish(contexts: readonly Context[]): string {
  const lines = contexts.flatMap(fishLines);
  return `function __loopfile_after
  set -l words (commandline -opc)[2..]
  not contains -- -- $words; and string match -q -- $argv[1] (printf %s $words" "; echo)
end
${lines.join("\n")}
complete -c check-done -w "loopfile check-done"
`;
}

export const SCRIPTS = { bash, zsh, fish };
