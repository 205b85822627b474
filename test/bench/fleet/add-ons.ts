/** A sweep of a fleet that people work in, over a slow network. See docs/operations/fleet-speed.md. */
import pLimit from "p-limit";
import { MINUTE } from "../../support/clock.ts";
import { aConfigMap, aWorkload } from "../../support/kubernetes/manifests.ts";
import { median, spread } from "../statistics.ts";
import { meteredSweep, secondsOnLambda } from "./meter.ts";
import { aFleetOf, applyReady } from "./populate.ts";
import { verdict } from "./verdict.ts";

const CLUSTERS = 1000;
const ADD_ONS = ["ingress", "metrics", "logs"];
const ROUNDS = 3;
const LATENCY = { table: 100, object: 100, secret: 100, provider: 100, cluster: 100, host: 100 };

export async function measureAddOns() {
  const { world, names } = await aFleetOf(CLUSTERS);
  const addOns = names.flatMap((cluster) => ADD_ONS.map((name) => anAddOn(cluster, name)));
  await pLimit(8).map(addOns, (addOn) => applyReady(world, addOn));

  const [quick, slow] = [[], []];
  const sweep = (options?: object) => {
    world.clock.advance(5 * MINUTE);
    return meteredSweep(world, options);
  };
  // This one also tidies.
  await sweep();
  for (let round = 0; round < ROUNDS; round++) {
    quick.push(await sweep());
    slow.push(await sweep({ latency: LATENCY }));
  }
  await world.stop();

  const most = (of: (sweep) => number) => Math.round(Math.max(...slow.map(of)));
  const scaled = slow.map(({ usage }) => secondsOnLambda(usage));
  console.table({
    "seconds with no latency": spread(quick.map(({ seconds }) => seconds)),
    "seconds at 100 ms": spread(slow.map(({ seconds }) => seconds)),
    "all steps one after another, with CPU scaled to 512 MB": spread(scaled),
    "requests to clusters": most(({ usage }) => usage.clusterRequests),
    "functions at once": most(({ invocationsAtOnce }) => invocationsAtOnce),
    "peak MB": most(({ peakBytes }) => peakBytes / 1e6),
    "reconcile executions": most(({ reconciles }) => reconciles),
  });
  verdict("Seconds at 100 ms a request", median(slow.map(({ seconds }) => seconds)), 300);
  verdict(
    "Functions at once",
    most(({ invocationsAtOnce }) => invocationsAtOnce),
    10,
  );
}

function anAddOn(cluster: string, name: string) {
  const metadata = { name };
  const manifests = [
    aWorkload(name),
    aConfigMap(name, { setting: "value" }),
    { apiVersion: "v1", kind: "Service", metadata, spec: { ports: [{ port: 80 }] } },
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
  ];
  const spec = { cluster: `doks/${cluster}`, manifests };
  return { apiVersion: "slipway/v1", kind: "AddOn", metadata: { name: `${cluster}-${name}` }, spec };
}
