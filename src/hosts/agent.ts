import { isMapping, type Mapping } from "../checker/syntax/data.ts";

/** How `run` starts a host, and reads what it prints. */
export interface AgentProfile {
  /** Whether it says what a turn cost. All say how many tokens it took. */
  reportsCost: boolean;
  /** The arguments, the user's own among them. The prompt goes on standard input. */
  argumentsFor(setup: AgentSetup): string[];
  env?: Record<string, string>;
  /** Escapes characters of a prompt that the host would interpret, such as `@file`. */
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

/**
 * A refusal of the model's provider. One that `passes` ends by waiting, as a usage limit or an
 * outage does.
 */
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
  /** Its newest error, unless the model has acted since. */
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
    this.fault = faultOf(message, Number(status), resetAt);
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

/** The HTTP statuses by which a provider's refusals are told apart. */
export const HTTP = {
  unauthorized: 401,
  paymentRequired: 402,
  forbidden: 403,
  requestTimeout: 408,
  tooManyRequests: 429,
  firstServerError: 500,
  unavailable: 503,
} as const;

// Gemini words its rate limit like an unpaid bill, so "quota exceeded" counts only in OpenAI's
// words.
const UNPAID =
  /credit balance|out of credits|insufficient[ _](?:quota|credits?|balance|funds)|^quota exceeded\. check your plan/i;
const BAD_KEY = /invalid (?:x-)?api[ -]key|api key not valid|not logged in|api key is missing/i;
const TEMPORARY =
  /(?:usage|rate|session|weekly) limit|hit your limit|overloaded|high demand|at capacity|too many requests|reconnecting|connect|fetch failed|timed out/i;

/** Gives nothing for an error that is not the provider's. `status` is NaN or 0 if there is none. */
function faultOf(message: string, status: number, resetAt?: number): ProviderFault | undefined {
  const isUnpaid = status === HTTP.paymentRequired || UNPAID.test(message);
  const isBadKey =
    status === HTTP.unauthorized || status === HTTP.forbidden || BAD_KEY.test(message);
  if (isUnpaid || isBadKey) return { passes: false, message, resetAt };
  const isTemporary =
    status === HTTP.tooManyRequests ||
    status === HTTP.requestTimeout ||
    status >= HTTP.firstServerError ||
    (!status && TEMPORARY.test(message));
  return isTemporary ? { passes: true, message, resetAt } : undefined;
}

export function mappingOf(value: unknown): Mapping {
  return isMapping(value) ? value : {};
}

export function membersOf(value: unknown): Mapping[] {
  return Object.values(typeof value === "object" && value !== null ? value : {}).map(mappingOf);
}

/** Our default `words`, or none if the user has given one of `flags`. */
export function unlessGiven(
  { given }: AgentSetup,
  flags: readonly string[],
  words: string[],
): string[] {
  return given.some((word) => flags.includes(word.replace(/=.*/s, ""))) ? [] : words;
}

export function eachWith(flag: string, values: readonly string[]): string[] {
  return values.flatMap((value) => [flag, value]);
}
