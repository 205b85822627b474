import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { SECOND } from "../../../lambdas/engine/clock.ts";
import { startControlPlaneSimulator } from "../../../local/simulators/controlplane/index.ts";
import { SIMULATOR_TOKEN, startDigitalOceanSimulator } from "../../../local/simulators/digitalocean/index.ts";
import { startHetznerSimulator } from "../../../local/simulators/hetzner/index.ts";
import { SkippingClock } from "../../support/clock.ts";
import { STAND_IN_VERSION, startHosts, startReleaseServer } from "../../support/hosts/index.ts";
import { cdkCli, type StackOptions } from "./cdk.ts";
import { startLambdaRuntime } from "./lambda-runtime.ts";
import { REGION, startMoto } from "./moto.ts";
import { startProxy } from "./proxy.ts";
import { deployedStack } from "./stack.ts";

/** In seconds: long enough for a wait to leave the step for the state machine, with few polls. */
const DURATIONS = { createCluster: 40, addNodes: 5, removeNodes: 4, deleteCluster: 4, leaveVpc: 0, staleReads: 0 };

export type Account = Awaited<ReturnType<typeof startAccount>>;

/** An empty AWS account on moto, with a simulated DigitalOcean and hosts around it. */
export async function startAccount({ hosts }: { hosts: number }) {
  const folder = mkdtempSync(join(tmpdir(), "slipway-aws-"));
  // Only the simulator's clock skips the waits. The functions keep real time.
  const clock = new SkippingClock();
  let onNextWait: (() => Promise<void>) | undefined;

  const lambda = await startLambdaRuntime({
    folder,
    endpoint: (): string => proxy.url,
    async wait(seconds) {
      const interruption = onNextWait;
      onNextWait = undefined;
      // Any shorter, and polling takes the processor from the work that it waits for.
      await (interruption?.() ?? setTimeout(250));
      clock.advance(seconds * SECOND);
    },
  });
  const [moto, digitalOcean, controlPlane, hetzner, fleet, releases] = await Promise.all([
    startMoto(lambda.url),
    startDigitalOceanSimulator({ now: clock.now, durations: DURATIONS, accounts: [{ token: SIMULATOR_TOKEN }] }),
    startControlPlaneSimulator({ now: clock.now, durations: { createCluster: 0, deleteCluster: 0, releaseLinks: 0 } }),
    startHetznerSimulator({ now: clock.now, durations: { change: 0 } }),
    startHosts(hosts, { recordProcesses: true }),
    startReleaseServer([STAND_IN_VERSION]),
  ]);
  const proxy = await startProxy(moto.url);
  const cdk = cdkCli(folder, moto.url);
  const urls = {
    controlPlaneEndpoint: controlPlane.url,
    digitalOceanApiUrl: digitalOcean.url,
    hetznerApiUrl: hetzner.apiUrl,
    k0sReleasesUrl: releases.url,
    k0sChannelsUrl: releases.url,
  };

  return {
    clock,
    digitalOcean,
    controlPlane,
    hetzner,
    fleet,
    lambda,
    /** Every call that a function made, or presigned. */
    calls: proxy.calls,
    rewriteReplies: proxy.rewriteReplies,
    folder,
    urls,
    bootstrap: cdk.bootstrap,

    async deploy({ region = REGION, context, assembly }: StackOptions = {}) {
      const outputs = await cdk.deploy({ region, assembly, context: { ...urls, ...context } });
      return deployedStack(moto, { name: context?.name ?? "Slipway", region, outputs });
    },

    /** Updates the default stack. As on Lambda, the next call of each function then starts cold. */
    async redeploy(context: Record<string, string>) {
      await cdk.deploy({ context: { ...urls, ...context } });
      await lambda.discardCode();
    },

    /** Holds the next execution that enters a Wait state there, for as long as `interruption` takes. */
    duringNextWait(interruption: () => Promise<unknown>) {
      return new Promise((resolve, reject) => {
        onNextWait = () => interruption().then(resolve, reject);
      });
    },

    async stop() {
      await moto.stop();
      await Promise.all(
        [lambda, proxy, digitalOcean, controlPlane, hetzner, fleet, releases].map((each) => each.stop()),
      );
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
