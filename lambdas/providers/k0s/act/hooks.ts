import { valueAt } from "../../../../schemas/values/path.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { InputOf } from "../input.ts";
import type { HostRecord } from "../memo.ts";
import { type HostSession, variablesOf } from "./session.ts";

const HOOK_SECONDS = 9 * 60;

/** The first failure stops the rest. */
export async function runHooks(session: HostSession, host: HostRecord, hook: string): Promise<void> {
  const hooks = { reset: host.resetHooks, ...session.specOf(host.id)?.hooks };
  const commands = valueAt(hooks, hook.split("."));
  for (const [index, command] of (Array.isArray(commands) ? commands : []).entries()) {
    await session.remote.run(host, {
      purpose: `run ${hook} hook ${index + 1}`,
      ...session.on(host).hook(String(command), await variablesOf(session, host.id)),
      seconds: HOOK_SECONDS,
      remedy: "Correct the hook, and apply again.",
    });
  }
}

export async function applyHooks(session: HostSession, { host, hook }: InputOf<"hooks">): Promise<ActResult> {
  await runHooks(session, session.host(host), hook);
  if (hook === "apply.after")
    await session.context.remember((memo) => ({ ...memo, hooksDone: [...(memo.hooksDone ?? []), host] }));
  return DONE;
}
