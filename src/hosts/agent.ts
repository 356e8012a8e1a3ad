import { isMapping, type Mapping } from "../checker/syntax/data.ts";

/** How `run` starts a host, and reads what it prints. */
export interface AgentProfile {
  /** Whether it says what a turn cost. All say how many tokens it took. */
  reportsCost: boolean;
  /** The arguments, the user's own among them. The prompt goes on standard input. */
  argumentsFor(setup: AgentSetup): string[];
  env?: Record<string, string>;
  /** Keeps the host from acting on signs in a prompt. */
  escapePrompt?(prompt: string): string;
  /** Takes one line of standard output that is a JSON object. */
  read(event: Mapping, report: AgentReport): void;
  /** Takes lines of standard error. */
  readErrors?(lines: string, report: AgentReport): void;
  /** Adds what is known only at the end. `written` is the JSON that it left in the usage file. */
  conclude?(report: AgentReport, code: number | undefined, written: unknown): void;
}

export interface AgentSetup {
  /** What the user gave after `--`. */
  given: readonly string[];
  /** Folders beside the working one that `finish` writes to. */
  writable: readonly string[];
  usageFile: string;
}

/** A refusal of the model's provider. One that `passes` ends by waiting, as a usage limit or an outage does. */
export interface ProviderFault {
  passes: boolean;
  message: string;
  resetAt?: number | undefined;
}

export interface Tokens {
  /** With those that were read from a cache or written to it. */
  input: number;
  output: number;
}

/** What a host has said of one turn so far. */
export class AgentReport {
  tokens: Tokens | undefined;
  cost: number | undefined;
  /** Its newest error, unless it has got on since. */
  fault: ProviderFault | undefined;
  /** When a limit ends, where the host says that apart from its error. */
  resetAt: number | undefined;
  lastError: string | undefined;
  #lastId: unknown;
  /** Takes a text for the transcript. An action is also what the terminal shows. */
  readonly #write: (text: string, isAction: boolean) => void;

  constructor(write: (text: string, isAction: boolean) => void) {
    this.#write = write;
  }

  /** The model has said something, or has called a tool. */
  acted(text: unknown, input?: unknown): void {
    this.fault = this.lastError = undefined;
    const { command, file_path: file, filePath, path } = mappingOf(input);
    const line =
      typeof command === "string"
        ? `$ ${command}`
        : [text, file ?? filePath ?? path].filter(Boolean).join(" ");
    if (line) this.#write(line, true);
  }

  printed(text: unknown): void {
    const parts = Array.isArray(text) ? text.map((part) => mappingOf(part).text) : [text];
    for (const part of parts) if (typeof part === "string" && part !== "") this.#write(part, false);
  }

  /** Takes an error event of the host's. `status` is its HTTP status, if it has one. */
  failed(error: unknown, status?: unknown, resetAt?: number): void {
    const message = String(error || "an error without a message");
    const code = Number(status);
    // Gemini words its limit like an unpaid bill, so only OpenAI's exact words for that count.
    const isUnpaid =
      code === 402 ||
      /credit balance|out of credits|insufficient[ _](?:quota|credits?|balance|funds)|^quota exceeded\. check your plan/i.test(
        message,
      );
    const isBadKey =
      code === 401 ||
      code === 403 ||
      /invalid (?:x-)?api[ -]key|api key not valid|not logged in|api key is missing/i.test(message);
    const passes = code === 429 || code === 408 || code >= 500 || (!code && PASSING.test(message));
    this.fault =
      isUnpaid || isBadKey || passes
        ? { passes: !isUnpaid && !isBadKey, message, resetAt }
        : undefined;
    if (message !== this.lastError) this.#write(`Error: ${message}`, true);
    this.lastError = message;
  }

  /** Whether an id differs from the one that was asked about last. */
  isNew(id: unknown): boolean {
    const isNew = id === undefined || id !== this.#lastId;
    this.#lastId = id;
    return isNew;
  }

  addTokens(input: readonly unknown[], output: readonly unknown[]): void {
    const sum = (counts: readonly unknown[]) =>
      counts.reduce<number>((total, count) => total + (Number(count) || 0), 0);
    this.tokens = {
      input: sum([this.tokens?.input, ...input]),
      output: sum([this.tokens?.output, ...output]),
    };
  }
}

const PASSING =
  /(?:usage|rate|session|weekly) limit|hit your limit|overloaded|high demand|at capacity|too many requests|reconnecting|connect|fetch failed|timed out/i;

export function mappingOf(value: unknown): Mapping {
  return isMapping(value) ? value : {};
}

export function membersOf(value: unknown): Mapping[] {
  return Object.values(typeof value === "object" && value !== null ? value : {}).map(mappingOf);
}

/** Some arguments, unless the user has given one of the flags `rivals`. */
export function unlessGiven(
  { given }: AgentSetup,
  rivals: readonly string[],
  words: string[],
): string[] {
  return given.some((word) => rivals.includes(word.replace(/=.*/s, ""))) ? [] : words;
}

export function eachWith(flag: string, values: readonly string[]): string[] {
  return values.flatMap((value) => [flag, value]);
}
