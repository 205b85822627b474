import { CRD, groupOf, holdsData, titleOf, typeOf } from "../../../../schemas/kinds/addon/objects.ts";
import { inTiers } from "../../../vendors/kubernetes/objects.ts";
import { keyOf } from "../manifests.ts";
import type { InventoryEntry, ObjectName } from "../memo.ts";
import { action, type HostAction } from "./actions.ts";
import { remainingController, type Topology } from "./topology.ts";

const SYSTEM_NAMESPACES = ["default", "kube-system", "kube-public", "kube-node-lease"];

/** What the memo is to list. An earlier release kept no list, so the manifests become the first. */
export function inventoryOf(topology: Topology): InventoryEntry[] | undefined {
  const { target, serving, manifests } = topology;
  if (serving.length === 0) return undefined;
  const stored = target.memo?.inventory;
  if (stored === undefined) {
    const isApplied = manifests.objects.length > 0 && target.memo?.manifests !== undefined;
    return isApplied ? manifests.objects.map((object) => ({ ...object, origin: "kubectl" })) : undefined;
  }
  const wanted = new Set(manifests.objects.map(keyOf));
  return stored.filter((entry) => wanted.has(keyOf(entry)) || mayBePruned(entry));
}

/** A stage for each tier, in the reverse of the order in which they are applied. */
export function pruneActions(topology: Topology): HostAction[][] {
  const { objects, problems } = topology.manifests;
  // A manifest that cannot be read may be the very one that names an object.
  if (problems.length > 0) return [];
  const wanted = new Set(objects.map(keyOf));
  const left = (inventoryOf(topology) ?? []).filter(
    (entry) => !wanted.has(keyOf(entry)) && !objects.some((object) => wouldGoWith(entry, object)),
  );
  const host = remainingController(topology);
  const prune = (object: InventoryEntry): HostAction => {
    const summary = `Delete ${titleOf(object.kind, object)}, which has left the manifests, unless it has another owner`;
    const changes = [{ field: object.kind, from: object.name }];
    const step = action(
      { do: "prune-object", host, object },
      summary,
      changes,
      holdsData(object) ? "destructive" : "disruptive",
    );
    return { ...step, key: `prune-object:${keyOf(object)}`, host: undefined };
  };
  return inTiers(left, (entry) => entry)
    .reverse()
    .map((tier) => tier.map(prune));
}

function mayBePruned(entry: InventoryEntry): boolean {
  const isSystems = typeOf(entry) === "Namespace" && SYSTEM_NAMESPACES.includes(entry.name);
  return entry.origin !== "shared" && !isSystems && typeOf(entry) !== "ClusterConfig.k0s.k0sproject.io";
}

/** A namespace or a CRD stays until the last manifest that needs it has gone. A CRD is named `PLURAL.GROUP`. */
function wouldGoWith(holder: ObjectName, object: ObjectName): boolean {
  if (typeOf(holder) === "Namespace") return object.namespace === holder.name;
  const [plural = "", ...group] = holder.name.split(".");
  const stem = object.kind.toLowerCase().slice(0, -1);
  return typeOf(holder) === CRD && group.join(".") === groupOf(object) && plural.startsWith(stem);
}
