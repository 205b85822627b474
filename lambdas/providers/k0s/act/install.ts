import { type ActResult, type Attempt, DONE } from "../../../engine/provider.ts";
import { gatherFacts, isMember } from "../host/facts.ts";
import type { InstallInput, StartInput } from "../input.ts";
import { isController } from "../memo.ts";
import { runHooks } from "./hooks.ts";
import { requireOpenPorts } from "./ports.ts";
import { preflightOf, refuseIfUnfit } from "./preflight.ts";
import { whyNotReady } from "./readiness.ts";
import { type HostSession, setupOf, waiting } from "./session.ts";

/** Takes a prepared host from wherever an earlier attempt left it to being confirmed in the cluster. */
export async function install(session: HostSession, input: InstallInput, attempt: Attempt): Promise<ActResult> {
  const host = session.host(input.host);
  const witness = input.via === undefined ? host : session.host(input.via);

  let { checkpoint } = attempt;
  if (checkpoint === undefined) {
    // A controller takes the longest to come up, so the workers beside it let it go first.
    if (!isController(host)) await Promise.allSettled([session.controllerInstall]);
    const begun = begin(session, input, attempt);
    if (isController(host)) session.controllerInstall = begun;
    checkpoint = await begun;
    if (checkpoint === undefined) return DONE;
  }
  // A stale Node of the same name, from a backup or an earlier install, may still show Ready. So it must report after
  // `since`.
  const expectation = { host, witness, node: input.node, since: Number(checkpoint) };
  const missing = await whyNotReady(session, expectation, attempt.elapsedSeconds);
  if (missing) return waiting(attempt, missing, checkpoint);

  // A controller's token can fetch the cluster's keys, so it is invalidated at once, and not after the workers have
  // joined.
  if (isController(host) && witness !== host) await session.tokens.retire(host, "controller");
  await runHooks(session, host, "install.after");
  await session.remote.run(host, { purpose: "finish the install", ...session.on(host).finishInstall() });
  return DONE;
}

export async function start(session: HostSession, input: StartInput, attempt: Attempt): Promise<ActResult> {
  const host = session.host(input.host);
  if (attempt.checkpoint === undefined) {
    await session.remote.run(host, { purpose: "start k0s", ...session.on(host).start() });
  }
  const expectation = { host, witness: session.host(input.via), node: input.node };
  const missing = await whyNotReady(session, expectation, attempt.elapsedSeconds);
  return missing ? waiting(attempt, missing, "started") : DONE;
}

/**
 * Starts afresh even if k0s runs, since its binary or a secret may have been corrected. Returns the host's time, or
 * nothing if the host is a member already.
 */
async function begin(session: HostSession, input: InstallInput, attempt: Attempt): Promise<string | undefined> {
  const { host: id, via, settings, ports, rejoins = false } = input;
  const host = session.host(id);
  // The install script skips a member by itself. Facts are needed first only to skip hooks, or to avoid issuing a
  // controller's token.
  const mustLook = session.specOf(id)?.hooks?.install?.before || (isController(host) && via !== undefined);
  const facts = mustLook ? await gatherFacts(session.remote, host, session.on(host)) : undefined;
  if (facts && isMember(facts) && !rejoins) return undefined;

  await runHooks(session, host, "install.before");
  // A controller that etcd already counts must start without asking for a token: there may be no quorum until it does.
  const isCounted = isController(host) && facts?.hasJoined && facts.isJoining;
  // After the hooks, which may be what opens the ports.
  if (ports && !isCounted) await requireOpenPorts(session, id, ports);
  attempt.report("installing");
  const token = via && (isCounted ? "" : await session.tokens.issue(session.host(via), host));

  const preflight = input.hasPassedPreflight ? undefined : preflightOf(session, host, settings.args);
  const job = session.on(host).install(await setupOf(session, settings), { token, rejoins, preflight });
  const remedy = "Correct spec.k0s.config or the host's installFlags, and apply again.";
  const sections = await session.remote.run(host, { purpose: "install k0s", ...job, seconds: 180, remedy });
  refuseIfUnfit(host, sections);
  return sections.has("member") ? undefined : String(Number.parseInt(sections.get("since") ?? "", 10));
}
