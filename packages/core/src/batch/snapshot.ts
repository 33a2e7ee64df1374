import type { Fields } from "../fields.ts";
import { parseLine } from "../identity/json.ts";
import type { Listing } from "../identity/listing.ts";
import { listingOf } from "../identity/record.ts";
import { sourceHash } from "../identity/scheme.ts";
import { type Member, memberFact, membersOf, setFact, setMember } from "../moves/facts.ts";
import { pendingAmong } from "../moves/queue.ts";
import type { Ledger } from "../store/ledger.ts";
import { History, type Known } from "../verdicts/history.ts";
import type { Survey } from "../verdicts/judge.ts";
import { isSameItem } from "../verdicts/same-item.ts";
import type { Checked, PollInput, Write } from "./checked.ts";
import type { Desk } from "./desk.ts";
import { recordAll } from "./mark.ts";

/** How a poll differs from its sources' last lists. */
interface Turnover<T> {
  /** Recorded items that have left, each as a listing with the status `gone`. */
  readonly left: Checked<T>[];
  /** To be noted as members, or noted anew. */
  readonly joined: readonly Listing[];
  /** The names of the members to drop. */
  readonly dropped: readonly string[];
}

interface Former extends Known {
  readonly name: string;
  readonly member: Member;
}

/** All that is kept of an item that has left. */
function goneItem({ seen, url }: Member, fields: Fields = {}): object {
  const named = seen.key_kind === "url" ? { url: seen.key } : seen.key_kind === "id" ? {} : { key: seen.key, url };
  const roles: Record<string, string | undefined> = { ...named, id: seen.item_id, title: seen.title };
  // Also under the names that the source has for them.
  const mapped = Object.entries(fields).flatMap(([role, path]) =>
    typeof path === "string" && roles[role] ? [[path, roles[role]]] : [],
  );
  return JSON.parse(JSON.stringify({ ...roles, ...Object.fromEntries(mapped), source_id: seen.source_id }));
}

/** An item that is back before its leaving was delivered is new again, and that leaving is no longer true. */
export async function settleReturns(desk: Desk, listings: readonly Listing[]): Promise<void> {
  const leavings = listings.filter(({ notes }) => !notes.gone).map((listing) => listing.with({ gone: true }));
  const overtaken = [...(await pendingAmong(desk.ledger, leavings))];
  if (overtaken.length > 0) await recordAll(desk, overtaken, { survey: {} });
}

/** Reads only the lists of the sources that were polled, so its cost follows those and not the history. */
async function turnoverOf<T>(
  ledger: Ledger,
  checked: readonly Checked<T>[],
  inputs: readonly PollInput[],
  survey: Survey,
): Promise<Turnover<T>> {
  const { store, setup } = ledger;
  const complete = inputs.filter((input) => input.complete);
  const sources = new Set(checked.map(({ listing }) => listing.hashes.source));
  for (const { source } of complete) sources.add(sourceHash(source));
  const last = new History("", store.heritage);
  const missing = new Set<Former>();
  for (const source of sources) {
    for await (const page of store.raw.rows("facts", membersOf(source))) {
      for (const { name, text } of page) {
        const member = parseLine<Member>(text);
        if (!member) continue;
        const former = { ...listingOf(undefined, member.seen, setup.lens).version(0), name, member };
        last.add(former);
        missing.add(former);
      }
    }
  }

  const joined = new Map<string, Listing>();
  const dropped = new Set<string>();
  const listed = new Set<string>();
  for (const { listing, standing } of checked) {
    const name = memberFact(listing);
    const formers = (last.candidates(listing) as Former[]).filter((former) => isSameItem(standing.subject, former));
    listed.add(name);
    for (const former of formers)
      if (missing.delete(former) && former.source === listing.hashes.source) dropped.add(former.name);
    const { title, content } = listing.hashes;
    const isAsNoted = (former: Former): boolean =>
      former.name === name &&
      former.title === title &&
      former.content === content &&
      former.member.input === listing.notes.input;
    if (!formers.some(isAsNoted)) joined.set(name, listing);
  }

  // Where an input failed, only the items of the others can be missed.
  const readNames = new Set(complete.map(({ name }) => name));
  const absent = [...missing].filter(
    ({ member }) => complete.length === inputs.length || (member.input && readNames.has(member.input)),
  );
  const leavers = absent.map(({ member }) =>
    listingOf(goneItem(member, setup.settings.fields) as T, member.seen, setup.lens, {
      ...(member.url && { url: member.url }),
    }),
  );
  const owed = await pendingAmong(ledger, leavers);
  const judge = (await ledger.look({ listings: leavers })).judge(survey);
  const left: Checked<T>[] = [];
  for (const [at, leaver] of leavers.entries()) {
    // An item cannot leave before it has been delivered.
    if (owed.has(leaver)) continue;
    const listing = leaver.with({ gone: true });
    const verdict = judge.verdict(listing);
    if (verdict.status === "gone") left.push({ item: listing.item, listing, status: "gone", standing: verdict });
    else dropped.add((absent[at] as Former).name);
  }
  return { left, joined: [...joined.values()], dropped: [...dropped].filter((name) => !listed.has(name)) };
}

/** Brings the sources' lists up to date. Under `gone` it gives the leavings; otherwise they are recorded unannounced. */
export async function leavingsOf<T>(
  desk: Desk,
  checked: readonly Checked<T>[],
  inputs: readonly PollInput[],
  survey: Survey,
  writes: Write[],
): Promise<Checked<T>[]> {
  const { ledger } = desk;
  const { left, joined, dropped } = await turnoverOf(ledger, checked, inputs, survey);
  for (const chunk of ledger.chunks(joined))
    writes.push(() => ledger.update({}, (draft) => chunk.map((one) => setMember(draft, one))));
  for (const chunk of ledger.chunks(dropped))
    writes.push(() => ledger.update({}, (draft) => chunk.map((name) => setFact(draft, name, undefined))));
  if (ledger.setup.settings.gone) return left;
  const leavings = left.map(({ listing }) => listing);
  if (leavings.length > 0) writes.push(() => recordAll(desk, leavings, { survey }));
  return [];
}
