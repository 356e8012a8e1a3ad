/** What may follow a command's name. */
export interface Syntax {
  operands?: readonly Operand[];
  /** Whether it takes another program's command line, after `--`. */
  trailingCommand?: "required" | "optional";
  flags?: Flags;
}

/** A word of the command line that is no flag. */
export interface Operand {
  /** As the help shows it, such as `ID`. */
  name: string;
  optional?: boolean;
  repeats?: boolean;
  /** What the completions offer. Without any, they offer files. */
  choices?: readonly string[];
  /** Whether they offer the ids of the plan's tasks. */
  isTaskId?: boolean;
}

/** By name, without the dashes. */
export type Flags = Readonly<Record<string, Flag>>;

export interface Flag {
  /** A switch takes no value. `values.ts` reads the numeric kinds. */
  kind: "switch" | "text" | "count" | "amount" | "duration" | "time";
  help: string;
  /** Stands for the value in the help. Each kind has a usual one. */
  placeholder?: string;
  /** Whether each use counts. Otherwise the last one does. */
  repeats?: boolean;
  /** Whether a count or a duration may be 0. */
  allowsZero?: boolean;
  /** What the completions offer. Without any, they offer files. */
  choices?: readonly string[];
  /** Whether they offer the ids of the plan's tasks. */
  isTaskId?: boolean;
  /** Its heading in the help, for a command with many flags. */
  group?: string;
}

const USUAL_PLACEHOLDERS = {
  text: "TEXT",
  count: "N",
  amount: "N",
  duration: "DURATION",
  time: "TIME",
};

/** Such as `--json`, `--reason TEXT` or `--check COMMAND…`. */
export function flagUsage(name: string, { kind, placeholder, repeats }: Flag): string {
  if (kind === "switch") return `--${name}`;
  return `--${name} ${placeholder ?? USUAL_PLACEHOLDERS[kind]}${repeats ? "…" : ""}`;
}

function operandUsage({ name, optional, repeats }: Operand): string {
  const word = repeats ? `${name}…` : name;
  return optional ? `[${word}]` : word;
}

/** Such as `loopfile finish [flags] ID [path]`. */
export function commandUsage(name: string, { operands = [], trailingCommand }: Syntax): string {
  const words = ["loopfile", name, "[flags]", ...operands.map(operandUsage)];
  if (trailingCommand === "required") words.push("-- COMMAND…");
  if (trailingCommand === "optional") words.push("[-- COMMAND…]");
  return words.join(" ");
}
