import { randomBytes } from "node:crypto";
import * as z from "zod";

export const owner = z.string().min(1).max(200);

/** Who holds an item. It is kept in the item's lease, so it outlives the machine that has the batch. */
export interface Holder {
  readonly batch: string;
  readonly owner?: string | undefined;
}

/** Differs for every call, since a claim would take over what an earlier one of its name holds. */
export const leaseNameOf = ({ batch, owner = "" }: Holder): string =>
  `${batch}:${randomBytes(4).toString("hex")}:${owner}`;

/** Undefined for the lease of a program that is no agent. */
export function holderOf(leaseName: string): Holder | undefined {
  const [, batch, owner] = /^(b\w{12}):\w{8}:(.*)$/s.exec(leaseName) ?? [];
  return batch === undefined ? undefined : { batch, owner: owner || undefined };
}
