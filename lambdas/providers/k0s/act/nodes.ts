import { type K0sOptions, optionsSchema } from "../../../../schemas/kinds/k0s/options.ts";
import { secondsIn } from "../../../../schemas/values/duration.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import { type ActResult, type Attempt, DONE } from "../../../engine/provider.ts";
import { TRY_AGAIN } from "../../../vendors/ssh/remote.ts";
import { type Script, section, sh } from "../../../vendors/ssh/script.ts";
import { kubectl } from "../host/linux/layout.ts";
import { MANAGED } from "../host/nodes.ts";
import type { LabelInput } from "../input.ts";
import type { HostRecord } from "../memo.ts";
import type { HostSession } from "./session.ts";

/** A longer drain is taken up again in the next call, so that none outlasts its step. */
const LONGEST_DRAIN_SECONDS = 8 * 60;

export function optionsOf({ spec }: HostSession): K0sOptions {
  return spec?.options ?? optionsSchema.parse({});
}

/** For commands that fail only while the API is busy or changing hands. */
export async function runKubectl(
  { remote }: HostSession,
  via: HostRecord,
  purpose: string,
  command: Script,
): Promise<string> {
  const script = sh`${kubectl(via, 30)} ${command} || exit ${TRY_AGAIN}`;
  return (await remote.run(via, { purpose, script })).get("output") ?? "";
}

export async function taint(session: HostSession, via: HostRecord, node: string): Promise<void> {
  const { taint: keyAndValue, effect } = optionsOf(session).evictTaint;
  await runKubectl(
    session,
    via,
    `taint node ${node}`,
    sh`taint nodes ${node} ${`${keyAndValue}:${effect}`} --overwrite`,
  );
}

export async function untaint(session: HostSession, via: HostRecord, node: string): Promise<void> {
  const { taint: keyAndValue, effect } = optionsOf(session).evictTaint;
  const script = changeTaint(via, node, `${keyAndValue.replace(/=.*/, "")}:${effect}-`);
  await session.remote.run(via, { purpose: `untaint node ${node}`, script });
}

/** kubectl refuses to remove a taint that is not there. */
function changeTaint(via: HostRecord, node: string, change: string): Script {
  return sh`
    words=$(${kubectl(via, 30)} taint nodes ${node} ${change} --overwrite 2>&1) ||
      case $words in *"not found"*) ;; *) echo "$words" >&2; exit ${TRY_AGAIN} ;; esac`;
}

/** The annotation is written last, because a retry needs the old one to know what to remove. */
export async function label(
  session: HostSession,
  { via: id, node, labels, taints, managed }: LabelInput,
): Promise<ActResult> {
  const via = session.host(id);
  if (labels.length > 0)
    await runKubectl(session, via, `label node ${node}`, sh`label nodes ${node} ${labels} --overwrite`);
  for (const change of taints)
    await session.remote.run(via, { purpose: `taint node ${node}`, script: changeTaint(via, node, change) });
  const note = `${MANAGED}=${JSON.stringify(managed)}`;
  await runKubectl(session, via, `annotate node ${node}`, sh`annotate nodes ${node} ${note} --overwrite`);
  return DONE;
}

/** Returns false if the drain needs another call. */
export async function drain(session: HostSession, via: HostRecord, node: string, attempt: Attempt): Promise<boolean> {
  const options = optionsOf(session).drain;
  const patience = secondsIn(options.timeout);
  const seconds = Math.ceil(Math.min(patience, LONGEST_DRAIN_SECONDS)) || LONGEST_DRAIN_SECONDS;
  const skipAfter = secondsIn(options.skipWaitForDeleteTimeout ?? "0");
  const flags = [
    `--grace-period=${Math.ceil(secondsIn(options.gracePeriod))}`,
    `--timeout=${seconds}s`,
    options.force && "--force",
    options.ignoreDaemonSets && "--ignore-daemonsets",
    options.deleteEmptyDirData && "--delete-emptydir-data",
    options.podSelector && `--pod-selector=${options.podSelector}`,
    skipAfter > 0 && `--skip-wait-for-delete-timeout=${Math.ceil(skipAfter)}`,
  ].filter((flag) => typeof flag === "string");

  attempt.report("draining");
  const script = sh`
    words=$(${kubectl(via, 60)} drain ${node} ${flags} 2>&1) && exit 0
    ${section("failure")}; echo "$words" | tail -n 3`;
  const sections = await session.remote.run(via, { purpose: `drain node ${node}`, script, seconds: seconds + 60 });
  const failure = sections.get("failure");
  if (failure === undefined) return true;
  if (patience > seconds && attempt.elapsedSeconds + seconds < patience) return false;
  const message = `Node ${node} could not be drained, and stays cordoned: ${failure.replaceAll("\n", " ")}`;
  const remedy = "See which disruption budget or pod holds it up, then carry on with: slipway reconcile";
  throw new SlipwayError("DrainFailed", message, { remedy });
}

/** The pods that ought to run and do not, in the whole cluster. */
export async function unreadyPods(session: HostSession, via: HostRecord): Promise<number> {
  const rows = await runKubectl(session, via, "count pods", sh`get pods --all-namespaces --no-headers`);
  return [...rows.matchAll(/^\S+\s+\S+\s+(\d+)\/(\d+)\s+(\S+)/gm)].filter(
    ([, ready, all, status = ""]) => ready !== all && !["Completed", "Succeeded", "Error", "Evicted"].includes(status),
  ).length;
}
