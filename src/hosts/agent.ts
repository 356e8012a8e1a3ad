import { isMapping, type Mapping } from "../checker/syntax/data.ts";
import { faultOf, isTurnLimit, type ProviderFault } from "./faults.ts";
import type { Starter, StartRequest } from "./starting/starter.ts";
import { TurnUsage } from "./usage.ts";

/** How `run` starts a host, and reads what it prints. */
export interface AgentProfile {
  /** Whether it says what a turn cost. All say how many tokens it took. */
  reportsCost: boolean;
  /** Decides what the agent may do. It throws if the host cannot be started safely. */
  starterFor(request: StartRequest): Starter;
  /** Escapes characters of a prompt that the host would interpret, such as `@file`. */
  escapePrompt?(prompt: string): string;
  /** Takes one line of standard output that is a JSON object. */
  read(event: Mapping, report: AgentReport): void;
  /** Takes lines of standard error. */
  readErrors?(lines: string, report: AgentReport): void;
  /** Adds what is known only at the end. `written` is the JSON that it left in the usage file. */
  conclude?(report: AgentReport, code: number | undefined, written: unknown): void;
}

/** What a host has said of one turn so far. */
export class AgentReport {
  readonly usage: TurnUsage;
  /** Its newest error, unless the model has acted since. */
  fault: ProviderFault | undefined;
  /** The host's words, if it has ended the turn at a limit on turns. */
  turnLimit: string | undefined;
  /** When a limit ends, where the host says that apart from its error. */
  resetAt: number | undefined;
  lastError: string | undefined;
  readonly #seenIds = new Set<unknown>();
  /** What the model is saying, while that comes in pieces. */
  #sentence = "";
  /** Takes a text for the transcript. An action is also what the terminal shows. */
  readonly #write: (text: string, isAction: boolean) => void;

  constructor(write: (text: string, isAction: boolean) => void, usage = new TurnUsage()) {
    this.#write = write;
    this.usage = usage;
  }

  /** The model has said something, or has called a tool. */
  acted(text: unknown, input?: unknown): void {
    const { command, file_path: file, filePath, path } = mappingOf(input);
    const line =
      typeof command === "string"
        ? `$ ${command}`
        : [text, file ?? filePath ?? path].filter(Boolean).join(" ");
    if (!line) return;
    this.#step();
    this.#add(line, true);
  }

  /** Takes a piece of what the model says. The pieces are joined, since a secret may lie across two. */
  saidInPart(text: unknown): void {
    if (typeof text !== "string" || text === "") return;
    if (this.#sentence === "") this.#step();
    this.#sentence += text;
  }

  /** The host says that the turn has gone well. It may repeat the model's last words. */
  succeeded(lastWords?: unknown): void {
    this.fault = this.lastError = undefined;
    if (typeof lastWords === "string") this.#add(lastWords, true);
  }

  printed(text: unknown): void {
    const parts = Array.isArray(text) ? text.map((part) => mappingOf(part).text) : [text];
    for (const part of parts) if (typeof part === "string") this.#add(part, false);
  }

  /** Takes an error event of the host's. `status` is its HTTP status, if it has one. */
  failed(error: unknown, status?: unknown, resetAt?: number): void {
    const message = String(error || "an error without a message");
    const fault = faultOf(message, Number(status), resetAt);
    this.turnLimit = fault.isUnknown && isTurnLimit(message) ? message : undefined;
    this.fault = this.turnLimit ? undefined : fault;
    if (message !== this.lastError) this.#add(`Error: ${message}`, true);
    this.lastError = message;
  }

  /** Whether an id has not been asked about before. */
  isNew(id: unknown): boolean {
    const isNew = id === undefined || !this.#seenIds.has(id);
    this.#seenIds.add(id);
    return isNew;
  }

  /** Writes out what the model was still saying. */
  flush(): void {
    const sentence = this.#sentence;
    this.#sentence = "";
    if (sentence) this.#write(sentence, true);
  }

  #step(): void {
    this.fault = this.lastError = this.turnLimit = undefined;
    this.usage.addStep();
  }

  #add(text: string, isAction: boolean): void {
    this.flush();
    if (text !== "") this.#write(text, isAction);
  }
}

export function mappingOf(value: unknown): Mapping {
  return isMapping(value) ? value : {};
}

export function membersOf(value: unknown): Mapping[] {
  return Object.values(typeof value === "object" && value !== null ? value : {}).map(mappingOf);
}
