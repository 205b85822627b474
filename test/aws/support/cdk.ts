import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ACCOUNT, isolatedEnv, REGION } from "./moto.ts";

const inRepository = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export interface StackOptions {
  region?: string;
  context?: Record<string, string>;
  /** The folder of another app that has been synthesized. All of its stacks are deployed. */
  assembly?: string;
}

/** The real CDK CLI, pointed at `endpoint`. Each command gets a folder of its own, so that several can run at once. */
export function cdkCli(folder: string, endpoint: string) {
  async function run(args: string[], { region = REGION, context = {} }: StackOptions, { withApp = true } = {}) {
    const cwd = mkdtempSync(join(folder, "cdk-"));
    const settings = JSON.parse(readFileSync(inRepository("cdk.json"), "utf8"));
    // The app that cdk.json runs, less the build that comes first: the test run has done that.
    const app = `node ${JSON.stringify(inRepository("dist/cdk/app.js"))}`;
    if (withApp) writeFileSync(join(cwd, "cdk.json"), JSON.stringify({ ...settings, app }));

    const options = Object.entries(context).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    const cli = inRepository("node_modules/aws-cdk/bin/cdk");
    await promisify(execFile)(process.execPath, [cli, ...args, ...options, "--no-notices"], {
      cwd,
      env: {
        // The CLI's S3 client needs a name, not an address.
        ...isolatedEnv(endpoint.replace("127.0.0.1", "localhost"), region),
        HOME: cwd,
        CDK_S3_FORCE_PATH_STYLE: "true",
        CDK_VALIDATION: process.env.CDK_VALIDATION,
        CDK_DISABLE_CLI_TELEMETRY: "true",
        CDK_DISABLE_VERSION_CHECK: "true",
      },
    });
    return cwd;
  }
  const nameOf = ({ context }: StackOptions) => context?.name ?? "Slipway";

  return {
    bootstrap: (region: string) => run(["bootstrap", `aws://${ACCOUNT}/${region}`], { region }, { withApp: false }),

    /** Returns the template's path. */
    async synth(options: StackOptions) {
      return join(await run(["synth", "--quiet"], options), "cdk.out", `${nameOf(options)}.template.json`);
    },

    /** Returns the stack's outputs. */
    async deploy(options: StackOptions): Promise<Record<string, string>> {
      const args = ["deploy", "--method=direct", "--require-approval=never", "--outputs-file=outputs.json"];
      // moto forgets a parameter that took its default, and so could not reuse it in an update.
      args.push("--no-previous-parameters");
      if (options.assembly) args.push("--all", "--app", options.assembly);
      return JSON.parse(readFileSync(join(await run(args, options), "outputs.json"), "utf8"))[nameOf(options)];
    },
  };
}
