/** Adds a value to the list under `key`, which it starts if need be. Node 20 has no `Map.groupBy`. */
export function appendTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [value]);
  else list.push(value);
}
