export type Sides<Value> = [base: Value, ours: Value, theirs: Value];

export function mapSides<From, To>(
  [base, ours, theirs]: Sides<From>,
  change: (value: From) => To,
): Sides<To> {
  return [change(base), change(ours), change(theirs)];
}

/** The value of the side that changed it. Nothing when both did, each in its own way. */
export function mergedValue<Value>([base, ours, theirs]: Sides<Value | undefined>) {
  if (ours === undefined || ours === base) return theirs ?? ours;
  if (theirs === undefined || theirs === base || theirs === ours) return ours;
  return undefined;
}
