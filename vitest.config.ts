import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const MINUTE = 60_000;

export const shared = {
  globalSetup: "test/support/build.ts",
  setupFiles: "test/support/contracts/setup.ts",
  // Tests spend much of their time waiting for other processes.
  maxWorkers: availableParallelism() + 1,
  // Loading the service anew for each file would take a quarter of the time.
  isolate: false,
  // Each suite would otherwise transform the whole source again.
  experimental: { fsModuleCache: true },
  hookTimeout: MINUTE,
  // The default of a second is too short on a busy machine.
  expect: { poll: { timeout: MINUTE } },
  env: {
    // TABLE=disk gives each service the embedded one's table.
    TABLE: process.env.TABLE ?? "memory",
    // Nothing in a test may find real AWS credentials or a real endpoint.
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_REGION: "us-east-1",
    AWS_ENDPOINT_URL: "http://127.0.0.1:1",
    AWS_EC2_METADATA_DISABLED: "true",
  },
};

const reporters = process.env.NO_SKIPS ? ["default", "./test/support/no-skips.ts"] : ["default"];

/** The CLI and the console run as bundles in other processes, where they are not measured. */
const coverage = {
  include: ["{cdk,client,lambdas,local,schemas,state-machines}/**/*.ts"],
  reporter: ["text-summary", "html"],
};

/** Suites that take minutes, or need more than Node. Each has an npm script, and CI runs them all. */
const APART = [
  "test/aws/**",
  "test/console/**",
  "test/crash/**",
  "test/fleet/**",
  "test/lab/**",
  "test/package/**",
  "test/stress/**",
  "test/windows/**",
  "**/*.slow.test.ts",
];

export default defineConfig(({ mode }) => ({
  test:
    mode === "test"
      ? { ...shared, reporters, coverage, include: ["test/**/*.test.ts"], exclude: APART, testTimeout: 2 * MINUTE }
      : {
          ...shared,
          reporters,
          // They build in clones of their own.
          ...(mode === "package" && { globalSetup: [] }),
          // They take turns on one real control plane.
          ...(mode === "kubernetes" && {
            globalSetup: [shared.globalSetup, "test/support/kubernetes/setup.ts"],
            maxWorkers: 1,
          }),
          // The CDK's check of a template takes most of a synthesis. test/cdk runs it, and so does CI's `cdk synth`.
          ...(mode === "aws" && { env: { ...shared.env, CDK_VALIDATION: "false" } }),
          // The chaos test replaces Node's timers.
          ...(mode === "stress" && { isolate: true }),
          include: [mode === "slow" ? "test/**/*.slow.test.ts" : `test/${mode}/**/*.test.ts`],
          // A sandbox runs on the real clock.
          testTimeout: (mode === "fleet" ? 25 : 15) * MINUTE,
        },
}));
