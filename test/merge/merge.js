import { mergePlans } from "../../src/merge/plans.ts";

export const merge = (path, ...texts) => {
  const merged = mergePlans(
    path,
    texts.map((text) => Buffer.from(text)),
  );
  return merged && { text: Buffer.from(merged.bytes).toString(), conflicts: merged.conflicts };
};
