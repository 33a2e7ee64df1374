import { redis } from "@seen/redis";

export default ({ options }) => redis({ url: options.url });
