import * as z from "zod";
import { SECOND } from "../../../engine/clock.ts";
import { SlipwayError, TransientError } from "../../../engine/errors.ts";
import { ApiBusy, ApiRefusal } from "../../../vendors/kubernetes/errors.ts";
import { identifiedSchema } from "../break-glass.ts";
import { isUnreachable, requireReady } from "../entrance.ts";
import type { NodeExpectation } from "../input.ts";
import { type HostRecord, isController } from "../memo.ts";
import { revealConfig } from "../secrets.ts";
import { nodePath } from "./nodes.ts";
import { type HostSession, variablesOf } from "./session.ts";

/** After this long, the progress note includes the end of k0s's log. */
const SHOW_JOURNAL_AFTER_SECONDS = 45;

const BOOTSTRAP_TOKEN = /\b[a-z0-9]{6}\.[a-z0-9]{16}\b/g;

const conditionSchema = z.object({
  type: z.string(),
  status: z.string(),
  lastHeartbeatTime: z.string().nullish(),
  message: z.string().default(""),
});
const nodeSchema = z.object({ status: z.object({ conditions: z.array(conditionSchema).default([]) }) });

interface Expectation {
  host: HostRecord;
  /** The controller to ask. It is already in the cluster, or is the host itself for the first one. */
  witness: HostRecord;
  node: NodeExpectation | undefined;
  /** When k0s was started, in seconds by the host's clock. A stopped node passes for Ready for most of a minute. */
  since?: number | undefined;
}

/** Undefined once the host is up. */
export async function whyNotReady(
  session: HostSession,
  { host, witness, node, since }: Expectation,
  elapsedSeconds: number,
): Promise<string | undefined> {
  const missing =
    (isController(host) ? await whyApiNotReady(session, host, witness) : undefined) ??
    (node ? await whyNodeNotReady(session, witness, node, since) : undefined);
  if (missing === undefined || elapsedSeconds < SHOW_JOURNAL_AFTER_SECONDS) return missing;

  const job = session.on(host).logTail();
  const journal = (await session.remote.run(host, { purpose: "read k0s's log", ...job })).get("output") ?? "";
  // The log may quote what an earlier step put on the host, and only what this step has read is redacted.
  await revealConfig(session.context, session.spec?.k0s.config);
  await variablesOf(session, host.id);
  const logTail = session.context.redact(journal).replace(BOOTSTRAP_TOKEN, "(hidden)").replaceAll("\n", " ");
  return logTail ? `${missing}; k0s last said: ${logTail.slice(-600)}` : missing;
}

async function whyApiNotReady(
  session: HostSession,
  host: HostRecord,
  witness: HostRecord,
): Promise<string | undefined> {
  const own = await clusterIdAt(session, host);
  const expected =
    host.id === witness.id || own instanceof Error
      ? own
      : (session.clusterIds.get(witness.id) ?? (await clusterIdAt(session, witness)));
  // A certificate that the service rejects would otherwise look like a slow start.
  if (expected instanceof Error && /certificate/i.test(expected.message))
    return `waiting for the API server: ${expected.message}`;
  if (own instanceof Error || expected instanceof Error) return "waiting for the API server";
  session.clusterIds.set(host.id, own);
  if (own === expected) return undefined;
  throw new SlipwayError("SplitCluster", `${host.id} is running a cluster of its own, not the one on ${witness.id}.`, {
    host: host.id,
    remedy: "Wipe it with: k0s stop && k0s reset. Then carry on with: slipway reconcile",
  });
}

/** The UID of kube-system, once the controller's API server is ready. */
function clusterIdAt({ apis }: HostSession, host: HostRecord): Promise<string | Error> {
  return apis
    .use(host, async (api) => {
      await requireReady(api);
      return (await api.send("GET", "/api/v1/namespaces/kube-system", identifiedSchema)).metadata.uid;
    })
    .catch(ifApiNotUp);
}

/** A server that is starting may also refuse. A fault of SSH is no answer of the API's, and has its own patience. */
function ifApiNotUp(error: unknown): Error {
  if (error instanceof ApiRefusal || error instanceof ApiBusy || isUnreachable(error)) return error;
  throw error;
}

async function whyNodeNotReady(
  { apis }: HostSession,
  witness: HostRecord,
  node: NodeExpectation,
  since = 0,
): Promise<string | undefined> {
  const live = await apis.use(witness, (api) => api.get(nodePath(node.name), nodeSchema)).catch(ifApiNotUp);
  if (live instanceof Error) return `waiting for node ${node.name}: ${live.message}`;
  const ready = live?.status.conditions.find(({ type }) => type === "Ready");
  if (!ready) return `waiting for node ${node.name} to register`;
  const { status, lastHeartbeatTime, message } = ready;
  if (Date.parse(lastHeartbeatTime ?? "") / SECOND < since) return `waiting for node ${node.name} to report`;
  if (node.until === "registered") return undefined;
  const lacksOnlyNetwork = node.until === "ready-but-for-network" && /NetworkPluginNotReady|cni plugin/i.test(message);
  return status === "True" || lacksOnlyNetwork ? undefined : `waiting for node ${node.name} to be Ready: ${message}`;
}

/** The IDs of those controllers whose API server is ready. One that cannot be reached is not. */
export async function readyAmong(session: HostSession, ids: string[]): Promise<string[]> {
  const ask = (id: string): Promise<string | Error> =>
    clusterIdAt(session, session.host(id)).catch((error: unknown) => {
      if (error instanceof TransientError) return error;
      throw error;
    });
  const answers = await Promise.all(ids.map(ask));
  return ids.filter((_id, index) => typeof answers[index] === "string");
}
