import { Claims } from "../../model/claims.ts";
import type { EntryOf } from "./schema.ts";

export interface Worker {
  name: string;
  status: EntryOf<"status">["status"];
  workspace: EntryOf<"register"> | null;
  groups: Set<string>;
  /** The delegation that made this worker a child. */
  origin: EntryOf<"delegate"> | null;
  /** The last acceptance of its work, and the team's revision at that time. */
  acceptance: { entry: EntryOf<"accept">; revision: number } | null;
  /** Whether a person has given up on this child. */
  isDismissed: boolean;
}

export interface Message {
  entry: EntryOf<"send">;
  /** Null when it goes to all. */
  recipients: readonly string[] | null;
  acknowledged: string[];
}

export interface Question {
  entry: EntryOf<"ask">;
  answer: EntryOf<"answer"> | null;
}

/** What a journal adds up to. */
export class Team {
  context: EntryOf<"init"> | null = null;
  /** Rises with each answer and each change of context, either of which voids acceptances. */
  revision = 0;
  readonly workers = new Map<string, Worker>();
  readonly claims = new Claims();
  readonly messages = new Map<string, Message>();
  readonly questions = new Map<string, Question>();
  readonly notes: EntryOf<"note">[] = [];
  readonly artifacts = new Map<string, EntryOf<"put">>();

  /** Parent, grandparent and so on. */
  ancestors(name: string | null): string[] {
    const parent = name === null ? undefined : this.workers.get(name)?.origin?.worker;
    return parent ? [parent, ...this.ancestors(parent)] : [];
  }

  children(parent?: string): Worker[] {
    return [...this.workers.values()].filter(
      ({ origin }) => origin && (parent === undefined || origin.worker === parent),
    );
  }

  isAccepted({ acceptance }: Worker): boolean {
    return acceptance?.revision === this.revision;
  }

  /** Mail that the worker has not acknowledged, oldest first. */
  inbox(name: string): Message[] {
    return [...this.messages.values()].filter(
      (message) => isFor(message, name) && !message.acknowledged.includes(name),
    );
  }

  openQuestions(): Question[] {
    return [...this.questions.values()].filter(({ answer }) => !answer);
  }
}

export function isFor({ recipients, entry }: Message, name: string): boolean {
  return recipients ? recipients.includes(name) : entry.worker !== name;
}

export function artifactKey(name: string, inputs: readonly string[]): string {
  return JSON.stringify([name, ...inputs]);
}
