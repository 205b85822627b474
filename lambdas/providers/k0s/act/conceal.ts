import { type ActResult, DONE } from "../../../engine/provider.ts";
import { concealVariables } from "../host/linux/service-variables.ts";
import type { InputOf } from "../input.ts";
import { revealVariables } from "../secrets.ts";
import type { HostSession } from "./session.ts";

export async function conceal(
  { context, remote, mark, host }: HostSession,
  input: InputOf<"conceal">,
): Promise<ActResult> {
  const job = concealVariables(host(input.host), mark, await revealVariables(context, input.secrets), input.exposed);
  await remote.run(host(input.host), { purpose: "hide the secret variables", ...job });
  return DONE;
}
