import { addToList } from "../checker/base/lists.ts";

/** An item is in the group of each of its keys. Node 20 has no `Map.groupBy`. */
export function groupBy<Item, Key>(
  items: readonly Item[],
  keysOf: (item: Item) => Iterable<Key>,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) addToList(groups, key, item);
  }
  return groups;
}
