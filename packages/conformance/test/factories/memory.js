import { memory } from "@seen/core";

const backends = new Map();

export default ({ dir }) => backends.get(dir) ?? backends.set(dir, memory()).get(dir);
