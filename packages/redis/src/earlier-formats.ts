import { fieldsOf } from "./listing.ts";
import type { Place } from "./place.ts";

/** The one field of `leases` that is no lease. */
const PADDING = "~";

export async function earlierLeasesIn(place: Place): Promise<Map<string, string>> {
  const leases = new Map<string, string>();
  for await (const fields of fieldsOf(place, "leases")) for (const [name, lease] of fields) leases.set(name, lease);
  leases.delete(PADDING);
  return leases;
}
