import type { Action } from "../schemas/api/plan.ts";
import { formatRef, type Ref } from "../schemas/kinds/registry.ts";
import type { ApiClient } from "./api.ts";
import { ClientError } from "./errors.ts";
import type { ClientContext } from "./io.ts";
import { type OperationResult, track } from "./track.ts";

/** Destructive actions, with the generation that they were planned for, in case a newer one arrives meanwhile. */
interface Awaiting {
  uid: string;
  generation: number;
  actions: Action[];
}

export async function findAwaiting(api: ApiClient, ref: Ref): Promise<Awaiting> {
  const { metadata, status } = await api.call("getResource", ref);
  if (status.awaiting?.length) return { uid: metadata.uid, generation: status.generation, actions: status.awaiting };
  const message = `${formatRef(ref)} is ${status.phase}, and nothing awaits approval.`;
  throw new ClientError("NothingToApprove", message, `Run "slipway describe ${formatRef(ref)}" to see its status.`);
}

export function submitApproval(
  client: ClientContext,
  ref: Ref,
  { uid, generation, actions }: Awaiting,
  { wait }: { wait?: boolean | undefined },
): Promise<OperationResult[]> {
  const body = { uid, generation, actions: actions.map(({ key }) => key) };
  return track(client, [ref], () => client.api.call("approveChange", { ...ref, body }), { activity: "starting", wait });
}
