import { postgres } from "@seen/postgres";

export default ({ options }) => postgres({ url: options.url });
