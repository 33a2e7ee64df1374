import { join } from "node:path";
import { sqlite } from "@seen/sqlite";

export default ({ dir }) => sqlite({ path: join(dir, "seen.db") });
