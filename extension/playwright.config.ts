import { defineConfig } from "@playwright/test";

// Tests wait on conditions, so these limits are reached only by a failure.
export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 1,
  forbidOnly: !!process.env.CI,
  reporter: "list",
});
