/** What a sweep costs inside clusters. See docs/operations/fleet-speed.md. */
import { MINUTE } from "../../support/clock.ts";
import { aConfigMap, aWorkload } from "../../support/kubernetes/manifests.ts";
import type { World } from "../../support/world.ts";
import { median, spread } from "../statistics.ts";
import { meteredSweep } from "./meter.ts";
import { aFleetOf, applyReady } from "./populate.ts";
import { verdict } from "./verdict.ts";

const MB = 1e6;
const ROUNDS = 3;

export async function measureClusters() {
  await measureRequests();
  await measureLargeCluster();
  await measureHanging();
}

function sweep(world: World) {
  world.clock.advance(5 * MINUTE);
  return meteredSweep(world);
}

/** 50 objects of the kinds that a chart usually has. */
function objectsOf(name: string) {
  const named = (apiVersion: string, kind: string, rest: object) => (each: string) => ({
    apiVersion,
    kind,
    metadata: { name: each },
    ...rest,
  });
  const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" };
  const makers = [
    aConfigMap,
    aWorkload,
    (each: string) => aWorkload(each, { kind: "StatefulSet" }),
    named("v1", "Secret", { stringData: { key: "value" } }),
    named("v1", "Service", { spec: { ports: [{ port: 80 }] } }),
    named("v1", "ServiceAccount", {}),
    named("networking.k8s.io/v1", "NetworkPolicy", { spec: { podSelector: {} } }),
    named("rbac.authorization.k8s.io/v1", "ClusterRole", { rules: [] }),
    named("rbac.authorization.k8s.io/v1", "Role", { rules: [] }),
    named("rbac.authorization.k8s.io/v1", "RoleBinding", { roleRef }),
  ];
  return makers.flatMap((make) => [1, 2, 3, 4, 5].map((index) => make(`${name}-${index}`)));
}

async function measureRequests() {
  const { world, names } = await aFleetOf(1);
  const alone = (await sweep(world)).usage.clusterRequests;
  for (let index = 0; index < 20; index++) {
    const name = `addon-${index}`;
    const spec = { cluster: `doks/${names[0]}`, manifests: objectsOf(name) };
    await applyReady(world, { apiVersion: "slipway/v1", kind: "AddOn", metadata: { name }, spec });
  }
  const { usage, reconciles } = await sweep(world);
  verdict("Requests to a converged cluster", alone, 4);
  verdict("More for 20 add-ons of 50 objects", usage.clusterRequests - alone, 30);
  verdict("Writes and reconcile executions", world.digitalOcean.kubernetes.writes().length + reconciles, 0);
  await world.stop();
}

/** The worst case: every pod is in kube-system, and has the size of a real one. */
async function measureLargeCluster() {
  const { world, names } = await aFleetOf(1);
  const cluster = world.digitalOcean.kubernetes.cluster(world.digitalOcean.clusters()[0]!.id);
  const env = Array.from({ length: 150 }, (_, index) => ({
    name: `SETTING_NUMBER_${index}`,
    value: `the value ${index}`,
  }));
  for (let index = 0; index < 5000; index++) {
    const metadata = { name: `pod-${index}`, namespace: "kube-system" };
    cluster.store.put("Pod", { metadata, spec: { containers: [{ name: "main", image: "app", env }] }, status: {} });
  }
  cluster.settle();
  const { peakBytes, usage } = await sweep(world);
  const { conditions } = await world.api.status(`doks/${names[0]}`);
  const size = JSON.stringify(cluster.store.list("Pod")).length / MB;
  console.info(`${conditions!.at(-1)!.message}: ${size.toFixed(0)} MB of JSON, in ${usage.clusterRequests} requests`);
  verdict("Peak memory for 5,000 pods, MB", peakBytes / MB, 256);
  await world.stop();
}

/** Hanging APIs come first in the batch, where they could hold up most. */
async function measureHanging() {
  const { world } = await aFleetOf(300);
  const { kubernetes } = world.digitalOcean;
  const clusters = world.digitalOcean.clusters().sort((a, b) => (a.name < b.name ? -1 : 1));
  const hanging = new Set(clusters.slice(0, 10).map(({ id }) => id));
  const secondsForOthers = async () => {
    const times: number[] = [];
    kubernetes.intercept = () => void times.push(performance.now());
    await sweep(world);
    return (times.at(-1)! - times[0]!) / 1000;
  };
  const [without, withHanging]: number[][] = [[], []];
  await secondsForOthers();
  for (let round = 0; round < ROUNDS; round++) {
    kubernetes.outages.clear();
    without!.push(await secondsForOthers());
    for (const id of hanging) kubernetes.outages.set(id, "hang");
    withHanging!.push(await secondsForOthers());
  }
  console.info(`Seconds from the first answer of 300 clusters to the last: ${spread(without!)}`);
  console.info(`The same for the other 290, when 10 hang: ${spread(withHanging!)}`);
  verdict("Time with hanging APIs, against without", median(withHanging!) / median(without!), 1.2);
  await world.stop();
}
