import { parseJson } from "../../../../schemas/values/json.ts";
import { type ActResult, type Attempt, DONE } from "../../../engine/provider.ts";
import { TRY_AGAIN } from "../../../vendors/ssh/remote.ts";
import { section, sh } from "../../../vendors/ssh/script.ts";
import { MEMBER } from "../host/facts.ts";
import { asOwner, listMembers } from "../host/linux/layout.ts";
import type { InputOf, RemoveInput } from "../input.ts";
import type { HostRecord } from "../memo.ts";
import { drain, drainSchema } from "./drain.ts";
import { runHooks } from "./hooks.ts";
import { handOverLeadership } from "./leadership.ts";
import { nodePath, optionsOf, taint } from "./nodes.ts";
import { readyAmong } from "./readiness.ts";
import { type HostSession, PODS_POLL_SECONDS, waiting } from "./session.ts";

export async function reset(session: HostSession, id: string): Promise<ActResult> {
  await runHooks(session, session.host(id), "reset.before");
  await wipe(session, session.host(id));
  return DONE;
}

/** The mark goes last, after the hooks, so that whatever is cut off is done again. */
async function wipe(session: HostSession, host: HostRecord): Promise<void> {
  const keepsMark = Boolean(host.resetHooks?.after?.length);
  const remedy = "Reboot the host, then carry on with: slipway reconcile";
  const job = session.on(host).wipe({ keepsMark });
  await session.remote.run(host, { purpose: "wipe k0s", ...job, seconds: 300, remedy });
  if (!keepsMark) return;
  await runHooks(session, host, "reset.after");
  await unmark(session, host.id, { isWiped: true });
}

export async function unmark(session: HostSession, id: string, options = { isWiped: false }): Promise<ActResult> {
  const host = session.host(id);
  await session.remote.run(host, { purpose: "remove the ownership mark", ...session.on(host).unmark(options) });
  return DONE;
}

const CONTROL_NODES = "/apis/autopilot.k0sproject.io/v1beta2/controlnodes";
const DRAINED = "drained";

/** Drains a host, takes it out of etcd through another controller, and only then stops and wipes it. */
export async function remove(session: HostSession, input: RemoveInput, attempt: Attempt): Promise<ActResult> {
  const { remote, context, apis } = session;
  if (!session.knows(input.host)) return DONE;
  const [host, via] = [session.host(input.host), session.host(input.via)];
  const { node, member, controlNode, wipes } = input;

  if (attempt.checkpoint !== DRAINED) {
    if (wipes && attempt.checkpoint === undefined) await runHooks(session, host, "reset.before");
    if (node && input.drains) {
      const begun = drainSchema.safeParse(parseJson(attempt.checkpoint ?? "")).data;
      if (!begun && optionsOf(session).evictTaint.enabled) await taint(session, via, node);
      const left = await drain(session, via, node, begun);
      if (left) return waiting(attempt, left.note, JSON.stringify(left.progress), PODS_POLL_SECONDS);
    }
  }
  const members = member === undefined ? [] : await membersAt(session, via);
  const isCounted = member !== undefined && members.includes(member);
  const remaining = members.filter((address) => address !== member);
  if (isCounted && !(await keepsQuorum(session, input.peers, remaining))) {
    return waiting(attempt, "waiting until enough of the other controllers are ready to keep the quorum", DRAINED);
  }
  if (wipes) await remote.run(host, { purpose: "begin the removal", ...session.on(host).beginRemoval() });
  if (isCounted) {
    if (wipes) await handOverLeadership(session, host, via);
    await leaveEtcd(session, via, member);
    return waiting(attempt, "leaving etcd", DRAINED);
  }

  // A kubelet that still ran would register its node again.
  if (wipes) await remote.run(host, { purpose: "stop k0s", ...session.on(host).stop(), seconds: 180 });
  if (node) await apis.use(via, (api) => api.delete(nodePath(node)));
  // A cluster without autopilot has no such kind, which counts as deleted.
  if (controlNode) await apis.use(via, (api) => api.delete(`${CONTROL_NODES}/${encodeURIComponent(controlNode)}`));
  if (wipes) await wipe(session, host);
  await context.remember((memo) => ({ ...memo, hosts: memo.hosts.filter(({ id }) => id !== host.id) }));
  return DONE;
}

export async function evict(session: HostSession, input: InputOf<"evict">, attempt: Attempt): Promise<ActResult> {
  const via = session.host(input.via);
  if (!(await membersAt(session, via)).includes(input.member)) return DONE;
  await leaveEtcd(session, via, input.member);
  return waiting(attempt, "leaving etcd");
}

async function keepsQuorum(session: HostSession, peers: string[], remaining: string[]): Promise<boolean> {
  // Only a member of etcd can be ready. One that an earlier action has removed and forgotten is not asked.
  return (await readyAmong(session, peers.filter(session.knows))).length > remaining.length / 2;
}

/** Empty where k0s keeps its data elsewhere than in an etcd of its own. */
async function membersAt({ remote }: HostSession, via: HostRecord): Promise<string[]> {
  const script = sh`
    [ -d ${`${via.paths.data}/etcd/member`} ] || exit 0
    words=$(${listMembers(via)}) || { echo "$words" >&2; exit ${TRY_AGAIN}; }
    ${section("members")}; echo "$words"`;
  const list = (await remote.run(via, { purpose: "list etcd's members", script })).get("members") ?? "";
  return [...list.matchAll(MEMBER)].map(([, , address = ""]) => address);
}

async function leaveEtcd(session: HostSession, via: HostRecord, address: string): Promise<void> {
  const { binary, data } = via.paths;
  // etcd refuses this for some seconds after a member has joined.
  const script = sh`${asOwner(session.mark)}; ${binary} etcd leave --peer-address=${address} --data-dir=${data} >&2 || exit ${TRY_AGAIN}`;
  await session.remote.run(via, { purpose: `take ${address} out of etcd`, script });
}
