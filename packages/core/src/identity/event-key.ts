import { SeenError } from "../errors.ts";
import type { Listing } from "./listing.ts";

/** What a template makes of a missing value, in JavaScript, jq and Python. */
const MISSING = ["undefined", "null", "None"];

/** Under such a key, the first event that lacks its id would hide all the others. */
export function checkEventKey({ identity }: Listing): void {
  const key = identity.key.trim();
  if (!MISSING.includes(key)) return;
  throw new SeenError(
    "invalid_item",
    `once got the key "${key}", which stands for a missing value. Pass the event's id.`,
  );
}
