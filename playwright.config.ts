// `cargo xtask test web` builds what these tests need, and sets CHROMIUM and WORLEY.

import { defineConfig } from "@playwright/test";

export default defineConfig({
  testMatch: "*.spec.ts",
  outputDir: "target/playwright",
  forbidOnly: true,
  reporter: "list",
  // Without a GPU, one browser keeps every core busy.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 90_000 },
  projects: [
    { name: "package", testDir: "bindings/wasm/tests" },
    { name: "playground", testDir: "playground/tests" },
  ],
  use: {
    // Upright and narrow, which makes the stage 240 pixels square.
    viewport: { width: 240, height: 640 },
    reducedMotion: "reduce",
    launchOptions: {
      executablePath: process.env.CHROMIUM,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-sync",
        "--no-first-run",
      ],
    },
  },
});
