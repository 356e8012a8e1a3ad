/** Each includes those before it. */
export const LEVELS = ["core", "diagnostics", "runtime"] as const;
export type Level = (typeof LEVELS)[number];
