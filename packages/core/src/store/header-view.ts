import { Scheme } from "../identity/scheme.ts";
import type { Heritage } from "../identity/sighting.ts";
import { EMPTY_HEADER, type Header } from "./header.ts";

/** A store's header as it looks from one set of URL rules. */
export interface HeaderView {
  readonly header: Header;
  /** The same object for as long as it means the same, so that a change shows by identity. */
  readonly heritage: Heritage;
  readonly listsOurRules: boolean;
  /** The records are indexed under other URL rules than ours. */
  readonly stale: boolean;
}

export const EMPTY_VIEW: HeaderView = {
  header: EMPTY_HEADER,
  heritage: { schemes: [], recipes: [] },
  listsOurRules: false,
  stale: false,
};

export function viewOf(header: Header, ours: Scheme, { heritage }: HeaderView): HeaderView {
  const others = header.urls.filter((rules) => JSON.stringify(rules) !== ours.name);
  const known = [heritage.schemes.map(({ rules }) => rules), heritage.recipes];
  const unchanged = JSON.stringify([others, header.hashed]) === JSON.stringify(known);
  return {
    header,
    heritage: unchanged ? heritage : { schemes: others.map((rules) => new Scheme(rules)), recipes: header.hashed },
    listsOurRules: others.length < header.urls.length,
    stale: others.length > 0 && others.at(-1) === header.urls.at(-1),
  };
}
