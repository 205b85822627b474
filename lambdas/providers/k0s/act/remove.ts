import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { HostRecord } from "../memo.ts";
import { runHooks } from "./hooks.ts";
import type { HostSession } from "./session.ts";

export async function reset(session: HostSession, id: string): Promise<ActResult> {
  await runHooks(session, session.host(id), "reset.before");
  await wipe(session, session.host(id));
  return DONE;
}

/** The mark goes last, after the hooks, so that whatever is cut off is done again. */
export async function wipe(session: HostSession, host: HostRecord): Promise<void> {
  const keepsMark = Boolean(host.resetHooks?.after?.length);
  const remedy = "Reboot the host, then carry on with: slipway reconcile";
  await session.remote.run(host, {
    purpose: "wipe k0s",
    ...session.on(host).wipe({ keepsMark }),
    seconds: 300,
    remedy,
  });
  if (!keepsMark) return;
  await runHooks(session, host, "reset.after");
  await unmark(session, host.id, { isWiped: true });
}

export async function unmark(session: HostSession, id: string, options = { isWiped: false }): Promise<ActResult> {
  const host = session.host(id);
  await session.remote.run(host, { purpose: "remove the ownership mark", ...session.on(host).unmark(options) });
  return DONE;
}
