import { type ActResult, type Attempt, DONE } from "../../../engine/provider.ts";
import { gatherFacts } from "../host/facts.ts";
import { renew as renewal } from "../host/linux/service.ts";
import type { RenewInput } from "../input.ts";
import { isRenewalDue } from "../plan/certificates.ts";
import { preflightOf, refuseIfUnfit } from "./preflight.ts";
import { readyAmong, whyNotReady } from "./readiness.ts";
import { type HostSession, waiting } from "./session.ts";

/** Restarts a controller for the sake of new certificates, unless something else has done so since the plan. */
export async function renew(session: HostSession, input: RenewInput, attempt: Attempt): Promise<ActResult> {
  const host = session.host(input.host);
  let { checkpoint } = attempt;
  if (checkpoint === undefined) {
    const facts = await gatherFacts(session.remote, host, session.on(host));
    if (isRenewalDue(facts)) {
      // This is what makes the renewals take turns: they share a stage, so that one that fails holds up no other.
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
