import { SECOND } from "../../../engine/clock.ts";
import { SlipwayError, TransientError } from "../../../engine/errors.ts";
import { section, sh } from "../../../vendors/ssh/script.ts";
import { kubectl } from "../host/linux/layout.ts";
import { nodeLines } from "../host/nodes.ts";
import type { NodeExpectation } from "../input.ts";
import { type HostRecord, isController } from "../memo.ts";
import { revealConfig } from "../secrets.ts";
import { type HostSession, variablesOf } from "./session.ts";

/** After this long, the progress note includes the end of k0s's log. */
const SHOW_JOURNAL_AFTER_SECONDS = 45;

const BOOTSTRAP_TOKEN = /\b[a-z0-9]{6}\.[a-z0-9]{16}\b/g;

const READY_CONDITION = ["status", "lastHeartbeatTime", "message"].map(
  (field) => `status.conditions[?(@.type=="Ready")].${field}`,
);
const NODE_LINES = nodeLines(["metadata.name", ...READY_CONDITION]);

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
    own && host.id !== witness.id ? (session.clusterIds.get(witness.id) ?? (await clusterIdAt(session, witness))) : own;
  if (!own || !expected) return "waiting for the API server";
  session.clusterIds.set(host.id, own);
  if (own === expected) return undefined;
  throw new SlipwayError("SplitCluster", `${host.id} is running a cluster of its own, not the one on ${witness.id}.`, {
    host: host.id,
    remedy: "Wipe it with: k0s stop && k0s reset. Then carry on with: slipway reconcile",
  });
}

/** The UID of kube-system, once the controller's API server is ready. */
async function clusterIdAt({ remote }: HostSession, host: HostRecord): Promise<string | undefined> {
  const script = sh`
    [ "$(${kubectl(host)} get --raw=/readyz || true)" = ok ] || exit 0
    ${section("id")}; ${kubectl(host)} get namespace kube-system -o 'jsonpath={.metadata.uid}' || true`;
  return (await remote.run(host, { purpose: "ask the API server", script })).get("id");
}

async function whyNodeNotReady(
  session: HostSession,
  witness: HostRecord,
  node: NodeExpectation,
  since = 0,
): Promise<string | undefined> {
  const script = sh`${kubectl(witness)} get nodes -o ${NODE_LINES} || true`;
  const lines = await session.shared(
    `nodes ${witness.id}`,
    async () => (await session.remote.run(witness, { purpose: "look for a node", script })).get("output") ?? "",
  );
  const [, status, heartbeat = "", message] =
    lines
      .split("\n")
      .map((line) => line.split("\t"))
      .find(([name]) => name === node.name) ?? [];
  if (!status) return `waiting for node ${node.name} to register`;
  if (Date.parse(heartbeat) / SECOND < since) return `waiting for node ${node.name} to report`;
  if (node.until === "registered") return undefined;
  const lacksOnlyNetwork =
    node.until === "ready-but-for-network" && /NetworkPluginNotReady|cni plugin/i.test(message ?? "");
  return status === "True" || lacksOnlyNetwork ? undefined : `waiting for node ${node.name} to be Ready: ${message}`;
}

/** The IDs of those controllers whose API server is ready. One that cannot be reached is not. */
export async function readyAmong(session: HostSession, ids: string[]): Promise<string[]> {
  const ask = (id: string): Promise<string | undefined> =>
    clusterIdAt(session, session.host(id)).catch((error: unknown) => {
      if (error instanceof TransientError) return undefined;
      throw error;
    });
  const answers = await Promise.all(ids.map(ask));
  return ids.filter((_id, index) => answers[index]);
}
