import type { Plan } from "../../../schemas/api/plan.ts";
import { KINDS, type Kind } from "../../../schemas/kinds/registry.ts";
import { hideSecrets, type Resource, withSecretsAsText } from "../../../schemas/kinds/resource.ts";
import type { Ports } from "../ports.ts";
import { storeInlineSecrets } from "../secrets.ts";

// What was stored before a field became a secret still has its value, and documents are never rewritten.

/** Such a value is shown as a reference where it can be stored, so that the spec can be applied again. */
export async function shownResource({ store, vault }: Ports, revision: string): Promise<Resource> {
  const resource = withSecretsAsText(await store.documents.get<Resource>(revision));
  return storeInlineSecrets(vault, resource).catch(() => hideSecrets(resource));
}

export async function shownPlan({ store }: Ports, kind: Kind, digest: string): Promise<Plan> {
  const plan = await store.documents.get<Plan>(digest);
  const { hideInChange: hide } = KINDS[kind];
  if (hide === undefined) return plan;
  const stages = plan.stages.map(({ actions }) => ({
    actions: actions.map((action) => ({ ...action, changes: action.changes.map(hide) })),
  }));
  return { ...plan, stages };
}
