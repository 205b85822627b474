import { type ChildProcess, execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { NOWHERE } from "../../support/cli.ts";
import type { Statement } from "../../support/iam.ts";
import { isolatedEnv, python } from "./moto.ts";

const SANDBOX = fileURLToPath(new URL("sandbox.cjs", import.meta.url));

/** What the launcher reads off a function that CloudFormation made. */
export interface FunctionDescription {
  arn: string;
  region: string;
  handler: string;
  environment: Record<string, string>;
  /** In base64. */
  zip: string;
  /** Of its role's inline policies, with every reference resolved. */
  statements: Statement[];
  managedPolicies: string[];
}

export interface Invocation {
  failed: boolean;
  payload: unknown;
}

/** Runs a deployed bundle as Lambda does: in processes that stay warm, each busy with at most one event. */
export class DeployedFunction {
  /** Its own, so that the proxy can tell its calls from the others'. */
  readonly accessKey: string;
  readonly #code: string;
  readonly #processes = new Set<ChildProcess>();
  readonly #idle: ChildProcess[] = [];

  constructor(
    readonly description: FunctionDescription,
    private readonly surroundings: { folder: string; endpoint: string; log(text: string): void },
  ) {
    this.accessKey = description.arn.split(":").at(-1)!;
    this.#code = mkdtempSync(join(surroundings.folder, "code-"));
    writeFileSync(`${this.#code}.zip`, description.zip, "base64");
    execFileSync(python(), ["-m", "zipfile", "-e", `${this.#code}.zip`, this.#code]);
  }

  invoke(event: unknown): Promise<Invocation> {
    const child = this.#idle.pop() ?? this.#start();
    return new Promise((resolve) => {
      const onExit = () => resolve({ failed: true, payload: { errorType: "Runtime.ExitError" } });
      child.once("exit", onExit).once("message", (invocation: Invocation) => {
        this.#idle.push(child.off("exit", onExit));
        resolve(invocation);
      });
      child.send({ event });
    });
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#processes].map((child) => child.kill("SIGKILL") && once(child, "close")));
  }

  #start(): ChildProcess {
    const { region, handler, environment } = this.description;
    const { endpoint, log } = this.surroundings;
    const child = fork(SANDBOX, {
      cwd: this.#code,
      execArgv: [],
      silent: true,
      env: {
        // A setting that the stack fails to pass on must not fall back to the real provider.
        DIGITALOCEAN_API_URL: NOWHERE,
        HETZNER_API_URL: NOWHERE,
        CPLN_ENDPOINT: NOWHERE,
        K0S_RELEASES_URL: NOWHERE,
        K0S_CHANNELS_URL: NOWHERE,
        ...environment,
        ...isolatedEnv(endpoint, region, this.accessKey),
        _HANDLER: handler,
      },
    });
    for (const stream of [child.stdout!, child.stderr!]) stream.setEncoding("utf8").on("data", log);
    this.#processes.add(child.once("exit", () => this.#processes.delete(child)));
    return child;
  }
}
