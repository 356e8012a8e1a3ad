import { posixWord } from "../../checker/base/words.ts";

interface Word {
  name: string;
  help: string;
}

/** What may follow the words `typed`. Where there are no `words`, or a flag has an empty list of `values`, it is a file. */
export interface Context {
  typed: string;
  words: Word[];
  flags: (Word & { values: readonly string[] | undefined })[];
}

type Offer = (words: readonly Word[]) => string;

const plain = (names: readonly string[]) => names.map((name) => ({ name, help: "" }));

/** For bash and zsh: fills the array `offers` from `line`, the words before the cursor, and `word`, the one under it. */
function chooser(contexts: readonly Context[], offer: Offer): string {
  const branches = contexts.map(({ typed, words, flags }) => {
    const valued = flags.flatMap(({ name, values }) =>
      values ? `      *" --${name} /"*) offers=(${offer(plain(values))}) ;;\n` : [],
    );
    const dashed = flags.map(({ name, help }) => ({ name: `--${name}`, help }));
    const pattern = flags.length > 0 ? `"${typed} "*` : `"${typed && `${typed} `}"`;
    return `    ${pattern}) case "$line/$word" in
${valued.join("")}      *" /-"*) offers=(${offer(dashed)}) ;;
      *) offers=(${offer(words)}) ;;
    esac ;;\n`;
  });
  return `  case $line in\n    *" -- "*) ;;\n${branches.join("")}  esac`;
}

function bash(contexts: readonly Context[]): string {
  return `_loopfile() {
  local word=\${COMP_WORDS[COMP_CWORD]} line= each offers=()
  [[ $1 == *check-done ]] && line="check-done "
  for ((each = 1; each < COMP_CWORD; each++)); do line+="\${COMP_WORDS[each]} "; done
${chooser(contexts, (words) => words.map(({ name }) => name).join(" "))}
  COMPREPLY=($(compgen -W "\${offers[*]}" -- "$word"))
}
complete -o default -F _loopfile loopfile check-done
`;
}

function zsh(contexts: readonly Context[]): string {
  return `_loopfile() {
  local word=$PREFIX line= each offers=()
  [[ $service == check-done ]] && line="check-done "
  for ((each = 2; each < CURRENT; each++)); do line+="$words[each] "; done
${chooser(contexts, (words) => words.map(({ name, help }) => posixWord(help ? `${name}:${help}` : name)).join(" "))}
  if (($#offers)); then _describe loopfile offers; else _files; fi
}
compdef _loopfile loopfile check-done
`;
}

function fish(contexts: readonly Context[]): string {
  const text = (help: string) => `'${help.replace(/['\\]/g, "\\$&")}'`;
  const lines = contexts.flatMap(({ typed, words, flags }) => {
    const start = `complete -c loopfile -n "__loopfile_after '${typed && `${typed} `}${flags.length > 0 ? "*" : ""}'"`;
    return [
      ...words.map(({ name, help }) => `${start} -f -a ${name} -d ${text(help)}`),
      ...flags.map(({ name, help, values }) => {
        const value = values?.length ? ` -x -a ${text(values.join(" "))}` : values ? " -r" : "";
        return `${start} -l ${name}${value} -d ${text(help)}`;
      }),
    ];
  });
  return `function __loopfile_after
  set -l words (commandline -opc)[2..]
  not contains -- -- $words; and string match -q -- $argv[1] (printf %s $words" "; echo)
end
${lines.join("\n")}
complete -c check-done -w "loopfile check-done"
`;
}

export const SCRIPTS = { bash, zsh, fish };
