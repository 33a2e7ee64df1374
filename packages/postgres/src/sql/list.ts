import { BOOKS } from "@seen/core/backend";
import { LAYOUT, linesIn, SETTINGS } from "./parts.ts";
import { slotKey, slotKeysIn, slotsIn } from "./tables.ts";

export const LIST = `list_${LAYOUT}`;
export const PAGE_SIZE = 1000;

/** Holds for the entries of `me` whose fingerprints are in the list. Each is found through a slot that it has. */
export function isListed(list: string): string {
  const lookups = slotsIn("wanted").map(
    (slot, at) => `
    select (select ctid from entries
      where ${slotKeysIn("fingerprint")[at]} = ${slotKey(slot, "me")} and consumer = me and fingerprint = wanted limit 1)
    from unnest(${linesIn(list)}) as wanted where ${slot} not like '.%'`,
  );
  return `ctid = any(array(${lookups.join(" union")}))`;
}

const pageOf = (line: string, table: string, condition: string): string => `
  return query select position || ' ' || ${line} from ${table}
  where consumer = me and ${condition} and position > argument::bigint order by position limit ${PAGE_SIZE};`;

/** Gives the lines of one listing. In a page, each starts with its position, and `argument` is the last one read. */
export const CREATE_LIST = `
create function ${LIST}(consumer_name text, listing text, argument text)
returns setof text language plpgsql stable ${SETTINGS} as $$
declare
  me integer := (select id from consumers where name = consumer_name);
begin
  case listing
  when 'records' then ${pageOf("fingerprint || ' ' || record", "entries", "record is not null")}
  when 'pruned' then ${pageOf("fingerprint", "entries", "record is null")}
  when ${BOOKS.map((book) => `'${book}'`)} then ${pageOf("line", "notes", "book = listing and position > 0")}
  when 'chosen' then
    return query select fingerprint || ' ' || record from entries where ${isListed("argument")};
  when 'totals' then
    return query select unnest(array[sum(records), sum(fingerprints)])::text from counts where consumer = me;
    return next (select count(*) from pending where consumer = me and rank >= '');
    return next (select fingerprint from entries where consumer = me and record is not null order by position limit 1);
  when 'consumers' then
    return query select name from consumers where header is not null;
  end case;
end $$;`;
