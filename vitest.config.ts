import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "{examples,test}/**/*.test.ts"],
    // Many tests start real processes and servers, on machines with few cores.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
