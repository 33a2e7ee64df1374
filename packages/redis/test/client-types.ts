// Compiled by access.test.ts, never run.
import * as six from "ioredis";
import * as five from "ioredis5";
import { redis } from "../dist/index.js";

redis({ client: new five.Redis() });
redis({ client: new five.Cluster([]) });
redis({ client: new six.Redis() });
redis({ client: new six.Redis({ replyMapping: "resp3" }) });
redis({ client: new six.Cluster([]) });
// @ts-expect-error
redis({ client: { evalsha() {}, hmget() {} } });
