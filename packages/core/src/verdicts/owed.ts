import { is, type Version } from "../identity/fingerprint.ts";
import { tagOf, versionText } from "../identity/tag.ts";

// Pending versions among the recorded ones. Both are compared exactly: nothing here asks which item a version is of.

/** What a tombstone keeps of the version that it buries. */
const itemText = ({ kind, key, id, source, title, date, media, content }: Version): string =>
  `${kind},${key},${id},${source},${title},${date},${media},${title ? "" : content}`;

/**
 * The pending versions that a merge or an import has brought back: they have been recorded or forgotten, or another
 * branch queued them first. `pending` is oldest first.
 */
export function settledAmong<V extends Version>(pending: readonly V[], recorded: readonly Version[]): Set<V> {
  const known = new Set(recorded.map(versionText));
  const forgottenAt = new Map<string, number>();
  for (const stone of recorded.filter((version) => version.forgotten && !is(version, "gone")))
    forgottenAt.set(itemText(stone), Math.max(stone.time, forgottenAt.get(itemText(stone)) ?? 0));
  const settled = new Set<V>();
  for (const version of pending) {
    const text = versionText(version);
    const isForgotten = forgottenAt.size > 0 && (forgottenAt.get(itemText(version)) ?? -1) >= version.time;
    if (isForgotten || known.has(text)) settled.add(version);
    else known.add(text);
  }
  return settled;
}

/** For each value that follows another of them, that one. */
export function predecessorsIn<V>(values: readonly V[], versionOf: (value: V) => Version): Map<V, V> {
  const predecessors = new Map<V, V>();
  const later = values.filter((value) => versionOf(value).follows);
  if (later.length === 0) return predecessors;
  // A tag is short, so it counts only beside a slot that both versions are in.
  const placesOf = ({ key, id }: Version, tag: string): string[] => [key && key + tag, id && id + tag].filter(Boolean);
  const byPlace = new Map<string, V>();
  for (const value of values)
    for (const place of placesOf(versionOf(value), tagOf(versionOf(value)))) byPlace.set(place, value);
  for (const value of later) {
    const version = versionOf(value);
    const earlier = placesOf(version, version.follows)
      .map((place) => byPlace.get(place))
      .find(Boolean);
    if (earlier !== undefined && versionOf(earlier).time < version.time) predecessors.set(value, earlier);
  }
  return predecessors;
}
