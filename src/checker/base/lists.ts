/** Adds a value to the list that a map holds for a key, or starts that list. */
export function addToList<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/**
 * A binary search, in a list whose items pass the test up to some point and fail it from there. -1
 * if none passes.
 */
export function lastIndexWhere<Item>(
  items: readonly Item[],
  test: (item: Item) => boolean,
): number {
  let passing = -1;
  let failing = items.length;
  while (failing - passing > 1) {
    const middle = Math.floor((passing + failing) / 2);
    if (test(items[middle] as Item)) passing = middle;
    else failing = middle;
  }
  return passing;
}
