import type { Code } from "./codes.ts";
import { type Diagnostic, diagnostic, startOf } from "./diagnostic.ts";

/**
 * A call that could not be carried out. `refused` is a legal call that the rules turn down, `busy`
 * is one that may succeed later, and `invalid` is a bad file, a wrong call or a store that cannot
 * be used.
 */
export class LoopfileError extends Error {
  override readonly name = "LoopfileError";
  readonly kind: "refused" | "busy" | "invalid";
  /** A stable code from the spec. */
  readonly code: string;
  readonly diagnostics: readonly Diagnostic[];

  constructor(
    kind: LoopfileError["kind"],
    code: string,
    message: string,
    diagnostics: readonly Diagnostic[] = [],
  ) {
    super(message);
    this.kind = kind;
    this.code = code;
    this.diagnostics = diagnostics;
  }
}

export function refused(code: string, message: string): LoopfileError {
  return new LoopfileError("refused", code, message);
}

export function invalid(code: Code, message: string, path = ""): LoopfileError {
  return new LoopfileError("invalid", code, message, [
    diagnostic(code, "error", message, startOf(path)),
  ]);
}

export function usage(message: string): LoopfileError {
  return invalid("usage", message);
}

/** Stops a call on a file that has errors. */
export function requireValid(diagnostics: readonly Diagnostic[], advice = ""): void {
  const errors = diagnostics.filter((found) => found.severity === "error");
  const [first] = errors;
  if (first)
    throw new LoopfileError(
      "invalid",
      first.code,
      `${first.path}:${first.line}: ${first.message}${advice}`,
      errors,
    );
}
