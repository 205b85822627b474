import { titleOf } from "../../../../schemas/kinds/addon/objects.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { ownerChanged } from "../../../engine/toolkit/ownership.ts";
import { type Address, pathOf } from "../../../vendors/kubernetes/objects.ts";
import { liveSchema, MANAGER, markOf, markOn, NAME_ANNOTATION, OWNER_LABEL } from "../live.ts";
import type { InputOf } from "../model.ts";
import type { AddOnSession } from "./session.ts";

/** The managers whose fields become Slipway's, so that those which the spec drops are removed. */
const PREDECESSORS = ["helm", "kubectl", "kubectl-client-side-apply", "kubectl-create", "slipway-manifests"];

export async function mark({ api, target }: AddOnSession, { entry, seen }: InputOf<"mark">): Promise<ActResult> {
  const live = await api.get(pathOf(entry), liveSchema);
  if (live === undefined || markOn(live) === markOf(target)) return DONE;
  if (markOn(live) !== seen) throw ownerChanged(titleOf(entry.kind, entry));
  const { managedFields: entries } = live.metadata;
  const inherited = [MANAGER, ...PREDECESSORS]
    .map((name) => entries.find(({ manager, subresource }) => manager === name && !subresource))
    .find(Boolean);
  const managedFields =
    inherited && entries.map((each) => (each === inherited ? { ...each, manager: MANAGER, operation: "Apply" } : each));
  const metadata = {
    labels: { [OWNER_LABEL]: markOf(target) },
    annotations: { [NAME_ANNOTATION]: target.name },
    managedFields,
  };
  await api.patch(pathOf(entry), { metadata });
  return DONE;
}

export async function unmark({ api, target }: AddOnSession, entry: Address): Promise<ActResult> {
  const live = await api.get(pathOf(entry), liveSchema);
  if (live === undefined || markOn(live) !== markOf(target)) return DONE;
  await api.patch(pathOf(entry), {
    metadata: { labels: { [OWNER_LABEL]: null }, annotations: { [NAME_ANNOTATION]: null } },
  });
  return DONE;
}
