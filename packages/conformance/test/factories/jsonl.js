import { jsonl } from "@seen/jsonl";

export default ({ dir }) => jsonl({ dir });
