// What a host's error means for a run: wait, end, or count the turn.

/** Trouble of the host or its provider, for which no task is to blame. */
export interface ProviderFault {
  /** Whether it may end by waiting, as a usage limit or an outage does. */
  passes: boolean;
  /** Set if nothing says whether it does. It then gets a few tries, and not a night. */
  isUnknown?: boolean;
  message: string;
  resetAt?: number | undefined;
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
  /(?:usage|rate|session|weekly) limit|hit your limit|overloaded|high demand|at capacity|too many requests|reconnecting|connect|fetch failed|timed out|transient/i;

const TURN_LIMIT =
  /max(?:imum)?[ _](?:number of |session )?(?:turns|budget)|loop detected|(?:prompt|input) is too long|context (?:window|length)/i;

/** Whether the host has ended a turn that went on for too long. Like a time-out, that is a turn. */
export function isTurnLimit(message: string): boolean {
  return TURN_LIMIT.test(message);
}

/** `status` is NaN or 0 if there is none. */
export function faultOf(message: string, status: number, resetAt?: number): ProviderFault {
  const isUnpaid = status === HTTP.paymentRequired || UNPAID.test(message);
  const isBadKey =
    status === HTTP.unauthorized || status === HTTP.forbidden || BAD_KEY.test(message);
  if (isUnpaid || isBadKey) return { passes: false, message, resetAt };
  const isTemporary =
    status === HTTP.tooManyRequests ||
    status === HTTP.requestTimeout ||
    status >= HTTP.firstServerError ||
    (!status && TEMPORARY.test(message));
  return { passes: true, isUnknown: !isTemporary, message, resetAt };
}
