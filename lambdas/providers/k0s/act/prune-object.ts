import { typeOf } from "../../../../schemas/kinds/addon/objects.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { Kubernetes } from "../../../vendors/kubernetes/client.ts";
import { Discovery } from "../../../vendors/kubernetes/discovery.ts";
import { pathOf } from "../../../vendors/kubernetes/objects.ts";
import type { InputOf } from "../input.ts";
import { DEFAULT_NAMESPACE, keyOf, namesIn } from "../manifests.ts";
import type { InventoryEntry, ObjectName } from "../memo.ts";
import { hasOtherOwner, liveSchema, originOf } from "./ownership.ts";
import type { HostSession } from "./session.ts";

export async function pruneObject(session: HostSession, { host, object }: InputOf<"prune-object">): Promise<ActResult> {
  const { apis, context, spec } = session;
  const { objects: wanted } = await namesIn(context, spec?.manifests ?? []);
  await apis.use(session.host(host), (api) => deleteIfOurs(api, object, wanted));
  await context.remember((memo) => ({
    ...memo,
    inventory: memo.inventory?.filter((entry) => keyOf(entry) !== keyOf(object)),
  }));
  return DONE;
}

async function deleteIfOurs(api: Kubernetes, object: InventoryEntry, wanted: ObjectName[]): Promise<void> {
  const discovery = new Discovery(api);
  const served = await discovery.stillServed({ ...object, plural: "" });
  const resource = served && (await discovery.resourceOf(served));
  if (!served || !resource) return;
  // A manifest may give a namespace to a kind that has none, so two entries can be one object.
  const isWanted = wanted.some((other) => typeOf(other) === typeOf(object) && other.name === object.name);
  if (isWanted && !resource.isNamespaced) return;

  const namespace = resource.isNamespaced ? (object.namespace ?? DEFAULT_NAMESPACE) : undefined;
  const path = pathOf({ ...served, plural: resource.plural, namespace });
  const live = await api.get(path, liveSchema);
  if (!live || hasOtherOwner(live)) return;
  if (originOf(live, object.origin === "kubectl") !== "shared") await api.delete(path, live.metadata.uid);
}
