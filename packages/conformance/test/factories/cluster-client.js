import { redis } from "@seen/redis";
import { Cluster } from "ioredis";

export default ({ options }) => {
  const client = new Cluster(options.ports.map((port) => ({ host: "127.0.0.1", port })));
  return { ...redis({ client }), close: async () => client.disconnect() };
};
