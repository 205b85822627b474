import type { AddOnSpec } from "../../../schemas/kinds/addon/spec.ts";
import { type Kind, parseRef } from "../../../schemas/kinds/registry.ts";
import type { Ports } from "../../engine/ports.ts";
import type { Provider } from "../../engine/provider.ts";
import type { Entrance } from "../../vendors/kubernetes/entrance.ts";
import { actor } from "./act/actor.ts";
import { type Facts, type Input, type Memo, memoSchema } from "./model.ts";
import { type Enter, observe } from "./observe/observe.ts";
import { plan } from "./plan/plan.ts";

/** `clusters` are the kinds that this worker can enter. */
export function addOnProvider(
  ports: Ports,
  clusters: { kind: Kind; provider: Provider; enter: Entrance }[],
): Provider<AddOnSpec, Memo, Facts, Input> {
  const enter: Enter = async (text, context) => {
    const ref = parseRef(text);
    const cluster = ref && (await ports.store.resources.get(ref));
    const way = clusters.find(({ kind }) => kind === ref?.kind);
    if (!way || !cluster?.applied || cluster.status.failure?.code === "Vanished") return undefined;
    const mark = { serviceId: await ports.store.serviceId(), resourceId: cluster.uid };
    return await way.enter({ name: cluster.name, mark, memo: way.provider.memoSchema.parse(cluster.memo) }, context);
  };
  return {
    memoSchema,
    observe: (targets, context) => observe(ports, enter, targets, context),
    plan,
    actor: (target, context) => actor(ports, enter, target, context),
  };
}
