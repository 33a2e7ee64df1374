/** In the functions' names. A later layout replaces them, which stops older programs. */
export const LAYOUT = 1;

export const CLOCK = "floor(extract(epoch from clock_timestamp()) * 1000)::bigint";

/** Lists travel as lines, which need no escaping. An empty line is a null. */
export const asLines = (values: Iterable<string | undefined> = []): string => [...values].join("\n");
export const linesIn = (text: string): string => `string_to_array(${text}, chr(10), '')`;

/** A function carries its own settings, as a pooler keeps none. Its plans are made once, and must suit any size. */
export const SETTINGS = `
  set search_path from current
  set plan_cache_mode = force_generic_plan
  set enable_seqscan = off
  set enable_bitmapscan = off
  set enable_indexonlyscan = off
  set enable_sort = off
  set max_parallel_workers_per_gather = 0
  set jit = off`;
