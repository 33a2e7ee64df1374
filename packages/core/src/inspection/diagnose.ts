import { pendingPages } from "../claims/pending.ts";
import { DAY } from "../duration.ts";
import { timeOf } from "../identity/time.ts";
import type { Finding } from "../store/backend.ts";
import type { Ledger } from "../store/ledger.ts";
import { countClaims } from "./stats.ts";

export async function diagnose(ledger: Ledger): Promise<Finding[]> {
  const stale = await countClaims(ledger, (lease, now) => lease.owner !== "" && lease.expires <= now);
  const findings = (await ledger.store.raw.diagnose?.()) ?? [];
  const report = (count: number, code: string, what: string, fix: string): unknown =>
    count > 0 && findings.push({ code, message: `${count} ${what}.`, fix });
  let [givenUp, old] = [0, 0];
  for await (const page of pendingPages(ledger)) {
    for (const { row } of page) {
      if (row.reason === "given_up") givenUp++;
      else if (timeOf(row.since) < ledger.setup.now() - DAY) old++;
    }
  }
  const rerun = "Run the job again, which offers them with a higher attempt, and find out why it died.";
  report(stale, "stale_claims", "claimed by a run that ended without recording or releasing them", rerun);
  report(
    givenUp,
    "given_up",
    "given up after too many attempts, and not delivered",
    "See `pending` for their errors, then `retry` or `skip` them.",
  );
  report(
    old,
    "long_pending",
    "pending for over a day",
    "See `pending` for the reasons. Mend the receiver, raise `limit`, or `skip` them.",
  );
  return findings;
}
