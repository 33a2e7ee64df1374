// A user's program that needs the default backend and nothing else.
import { openTracker } from "@seen/config";

const seen = await openTracker();
console.log((await seen.markSurfaced("job", ["a", "b"])).new);
await seen.close();
