import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { expect, inject, onTestFinished } from "vitest";
import { Kubernetes } from "../../../lambdas/vendors/kubernetes/client.ts";
import { errorFor } from "../../../lambdas/vendors/kubernetes/errors.ts";
import { MASTERS } from "../../../local/simulators/kubernetes/api/rbac.ts";
import type { ClusterApis } from "../../../local/simulators/kubernetes/index.ts";
import { SkippingClock } from "../clock.ts";
import { findProgram } from "../programs.ts";
import { aDoksCluster } from "../specs.ts";
import { startWorld, type World, type WorldOptions } from "../world.ts";
import { adminOf } from "./admin.ts";
import { addNodes, playKubelet } from "./kubelet.ts";
import { relayTo } from "./relay.ts";
import { resetTo } from "./reset.ts";

export { pathOf } from "./admin.ts";

/** The real control plane, under `npm run test:kubernetes`. */
export const REAL = inject("kubernetes");

const program = (name: string) => findProgram(join(process.env.KUBERNETES_BIN ?? "", name));
export const KUBECTL = program("kubectl");
export const HELM = program("helm");

/** Real controllers take real time, so there the service's waits do not pass at once: a minute takes 1.2 seconds. */
export const clusterClock = () => new SkippingClock({ realShare: REAL ? 0.02 : 0 });

/** A world in which `doks/staging` has been applied, and whose request logs start afterwards. */
export async function worldWithCluster(spec: object = {}, options: WorldOptions = {}) {
  const world = await startWorld({ clock: clusterClock(), ...options });
  return { world, cluster: await addCluster(world, spec) };
}

/** For a world that exists already, as in the crash harness. */
export async function addCluster(world: World, spec: object = {}) {
  const cluster = await prepareCluster(world);
  const operation = await world.api.apply(aDoksCluster(spec));
  expect(operation, operation.message).toMatchObject({ state: "Succeeded" });
  world.digitalOcean.requests.length = 0;
  world.digitalOcean.kubernetes.requests.length = 0;
  return cluster;
}

let stopKubelet = async () => {};

/** Applies nothing. The result speaks to the DigitalOcean cluster named `staging`, once there is one. */
export async function prepareCluster({ digitalOcean, clock }: World) {
  const { kubernetes: apis } = digitalOcean;
  const id = () => digitalOcean.clusters().findLast(({ name }) => name === "staging")!.id;
  const api = REAL ? new Kubernetes({ ...REAL, user: { token: REAL.token } }) : directTo(apis, id);
  const admin = adminOf(api, clock.now);
  const runWorkloads = async () => REAL && playKubelet(admin, clock.now());
  if (REAL) {
    await stopKubelet();
    await resetTo(REAL.etcd, REAL.keys);
    await addNodes(admin, clock.now());
    await runWorkloads();
    apis.relay = relayTo(REAL);
    stopKubelet = repeat(runWorkloads, () => api.close());
    onTestFinished(stopKubelet);
  }
  return { ...admin, id, apis, isReal: REAL !== undefined };
}

/** Any simulated cluster's administrator, such as an mk8s cluster's. */
export const adminOfSimulated = (apis: ClusterApis, id: string, now: () => number) =>
  adminOf(
    directTo(apis, () => id),
    now,
  );

/** Goes round the listener, so that it is not logged and no outage or fault stops it. */
function directTo(apis: ClusterApis, id: () => string) {
  const api = new Kubernetes({ server: "", certificateAuthority: "", user: { token: "" } });
  api.stream = async (method, path, { query = {}, body, type, accept }, read) => {
    const url = new URL(path, "https://127.0.0.1");
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, `${value}`);
    const reply = apis.cluster(id()).handle({
      method,
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      headers: { accept, "content-type": type },
      body: body && JSON.parse(JSON.stringify(body)),
      certified: { name: "admin", groups: [MASTERS] },
    });
    const text = typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body);
    if (reply.status >= 300) throw errorFor(reply.status, text, undefined);
    // The controllers answer now, and not at the next request, by which time a test may have moved the clock.
    apis.cluster(id()).settle();
    return read(Readable.from([text]) as IncomingMessage);
  };
  return api;
}

function repeat(round: () => Promise<unknown>, close: () => void) {
  let isStopped = false;
  const running = (async () => {
    // A round that loses a race with a controller is made up for by the next.
    while (!isStopped) await Promise.all([round().catch(() => undefined), setTimeout(100)]);
  })();
  return async () => {
    isStopped = true;
    await running;
    close();
  };
}
