import * as z from "zod";
import { parseJson } from "../../../../schemas/values/json.ts";
import { type ActResult, type Attempt, DONE } from "../../../engine/provider.ts";
import { sh } from "../../../vendors/ssh/script.ts";
import { gatherFacts } from "../host/facts.ts";
import { asLines, stagedBinary } from "../host/linux/layout.ts";
import { renew as renewal, validation } from "../host/linux/service.ts";
import type { InputOf, RenewInput, RestartInput } from "../input.ts";
import { isRenewalDue } from "../plan/certificates.ts";
import { drain, drainSchema } from "./drain.ts";
import { runHooks } from "./hooks.ts";
import { optionsOf, taint, uncordon, unreadyPods, untaint } from "./nodes.ts";
import { preflightOf, refuseIfUnfit } from "./preflight.ts";
import { readyAmong, whyNotReady } from "./readiness.ts";
import { configText, type HostSession, PODS_POLL_SECONDS, setupOf, waiting } from "./session.ts";

const progressSchema = z.object({
  next: z.enum(["drain", "node", "pods"]),
  /** How many pods were not ready before the drain. The restart does not wait for those. */
  pods: z.number().optional(),
  drain: drainSchema.optional(),
  since: z.number().optional(),
});
type Progress = z.infer<typeof progressSchema>;

export async function validate(
  session: HostSession,
  { host: id, config, args, staged }: InputOf<"validate">,
): Promise<ActResult> {
  const host = session.host(id);
  await session.remote.run(host, {
    purpose: "use the config",
    script: sh`base64 -d | ${validation(staged ? stagedBinary(host) : host.paths.binary, args)}`,
    stdin: asLines(await configText(session, config)),
    remedy: "Correct spec.k0s.config, and apply again. Nothing has been restarted.",
  });
  return DONE;
}

/** Takes a member out of service, sets it up anew, and brings it back. */
export async function restart(session: HostSession, input: RestartInput, attempt: Attempt): Promise<ActResult> {
  const [host, via] = [session.host(input.host), session.host(input.via)];
  const { duties, node } = input;
  let progress = progressSchema.safeParse(parseJson(attempt.checkpoint ?? "")).data;
  const wait = (note: string, seconds?: number): ActResult =>
    waiting(attempt, note, progress && JSON.stringify(progress), seconds);

  if (progress === undefined) {
    const missing = await missingPeer(session, input);
    if (missing) return wait(`waiting for the API server on ${missing}, so that the quorum holds`);
    progress = input.restarts ? await begin(session, input) : { next: "node" };
  }
  if (progress.next === "drain") {
    const left = node && duties.includes("drain") ? await drain(session, via, node.name, progress.drain) : undefined;
    if (left) {
      progress = { ...progress, drain: left.progress };
      return wait(left.note, PODS_POLL_SECONDS);
    }
    attempt.report("restarting");
    progress = { ...progress, next: "node", since: await reinstall(session, input) };
    // Returning saves the checkpoint, so that a fault in what follows does not restart it again.
    return { status: "waiting", retryAfterSeconds: 0, note: "restarted", checkpoint: JSON.stringify(progress) };
  }
  if (progress.next === "node") {
    const expectation = { host, witness: via, node, since: progress.since };
    const missing = await whyNotReady(session, expectation, attempt.elapsedSeconds);
    if (missing) return wait(missing);
    if (node && duties.includes("taint")) await untaint(session, via, node.name);
    if (node && duties.includes("uncordon")) await uncordon(session, via, node.name);
    progress = { ...progress, next: "pods" };
  }
  const late = progress.pods === undefined ? 0 : (await unreadyPods(session, via)) - progress.pods;
  if (late > 0) return wait(`waiting for ${late} more pods to be ready`, PODS_POLL_SECONDS);

  if (duties.includes("hooks")) await runHooks(session, host, "upgrade.after");
  await session.remote.run(host, { purpose: "finish the restart", ...session.on(host).finishRestart() });
  return DONE;
}

/** A controller that is down already puts nothing at risk. */
async function missingPeer(session: HostSession, { host, peers, restarts }: RestartInput): Promise<string | undefined> {
  if (!restarts || peers.length === 0) return undefined;
  const ready = await readyAmong(session, [host, ...peers]);
  return ready.includes(host) ? peers.find((peer) => !ready.includes(peer)) : undefined;
}

async function begin(session: HostSession, input: RestartInput): Promise<Progress> {
  const [host, via] = [session.host(input.host), session.host(input.via)];
  const { duties, node } = input;
  await session.remote.run(host, { purpose: "begin the restart", ...session.on(host).beginRestart(duties) });
  if (duties.includes("hooks")) await runHooks(session, host, "upgrade.before");
  const awaitsPods = duties.includes("drain") && optionsOf(session).wait.enabled;
  const pods = awaitsPods ? await unreadyPods(session, via) : undefined;
  if (node && duties.includes("taint")) await taint(session, via, node.name);
  return { next: "drain", pods };
}

/** Returns the host's time when k0s had stopped. */
async function reinstall(
  session: HostSession,
  { host: id, settings, swaps, server, dropIns }: RestartInput,
): Promise<number> {
  const host = session.host(id);
  const job = session.on(host).restart(await setupOf(session, settings), { swaps, server, dropIns });
  const remedy = "Correct the host's installFlags, and apply again. k0s may be stopped there until then.";
  const sections = await session.remote.run(host, { purpose: "restart k0s", ...job, seconds: 300, remedy });
  return Number(sections.get("since"));
}

/** Restarts a controller for the sake of new certificates, unless something else has done so since the plan. */
export async function renew(session: HostSession, input: RenewInput, attempt: Attempt): Promise<ActResult> {
  const host = session.host(input.host);
  let { checkpoint } = attempt;
  if (checkpoint === undefined) {
    const facts = await gatherFacts(session.remote, host, session.on(host));
    if (isRenewalDue(facts)) {
      // Renewals share a stage, so that a failed one does not block the rest. This wait keeps them from overlapping.
      const ready = await readyAmong(session, input.peers);
      if (ready.length < input.peers.length) return waiting(attempt, "waiting for the other controllers to be ready");
      attempt.report("restarting");
      const job = renewal(host, session.mark, {
        certificates: facts.certificates.flatMap(({ name, isRenewable }) => (isRenewable ? name : [])),
        kubelet: facts.hasKubeletCertExpired,
        checks: preflightOf(session, host, facts.installed?.args ?? ["controller"]),
      });
      const sections = await session.remote.run(host, { purpose: "renew the certificates", ...job, seconds: 300 });
      refuseIfUnfit(host, sections);
      checkpoint = sections.get("since");
    }
    checkpoint ??= "0";
  }
  const expectation = { host, witness: host, node: input.node, since: Number(checkpoint) };
  const missing = await whyNotReady(session, expectation, attempt.elapsedSeconds);
  return missing ? waiting(attempt, missing, checkpoint) : DONE;
}
