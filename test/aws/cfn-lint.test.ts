import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { EVERY_OPTION } from "../cdk/synth.ts";
import { NOWHERE } from "../support/cli.ts";
import { cdkCli } from "./support/cdk.ts";
import { isolatedEnv, python } from "./support/moto.ts";

const IGNORED = {
  W3005: "The CDK makes a function depend on its role, which the function already refers to.",
};

const OPTIONS = [
  {},
  { ...EVERY_OPTION, name: "Every" },
  { table: "Restored", bucket: "old-bucket", vpc: "new", sshAddress: "eipalloc-0000000a", name: "Given" },
];

// In one run, since cfn-lint takes longer to load than to check.
it("passes cfn-lint with the default options, with every option, and on a given table, bucket and address", async () => {
  const folder = mkdtempSync(join(tmpdir(), "slipway-lint-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const templates = await Promise.all(OPTIONS.map((context) => cdkCli(folder, NOWHERE).synth({ context })));

  const args = [
    "-c",
    "from cfnlint.runner import main; main()",
    ...templates,
    "--ignore-checks",
    ...Object.keys(IGNORED),
  ];
  const findings = await new Promise((resolve) => {
    execFile(python(), args, { env: isolatedEnv(NOWHERE) }, (error, stdout) => resolve(stdout || error?.message));
  });
  expect(findings).toBeUndefined();
});
