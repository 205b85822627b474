import type { Planned } from "../loop/observe.ts";
import type { Ports } from "../ports.ts";
import type { Inspection, ObservedCondition, ProviderPlan } from "../provider.ts";
import type { ResourceRecord } from "../records.ts";
import { Redactor } from "../redactor.ts";
import type { ProviderSession } from "../session.ts";
import { healthOf, wasEverTrue } from "./conditions.ts";

interface Scope {
  ports: Ports;
  session: ProviderSession;
}

/** The conditions in a plan, and those that the provider has to look for. */
export async function inspect(scope: Scope, resource: ResourceRecord, found: Planned): Promise<ObservedCondition[]> {
  const { presence, plan } = found;
  if (presence === "absent" || plan.isForeign) return [];
  const inspection = await inspectionOf(scope, resource, plan);
  const inspected = (await scope.session.provider.inspect?.(inspection)) ?? [];
  const { redact } = inspection.context;
  return [...(plan.conditions ?? []), ...inspected].map((each) => ({ ...each, message: redact(each.message) }));
}

/** What could go wrong if the plan ran. */
export async function foresee(scope: Scope, resource: ResourceRecord, plan: ProviderPlan): Promise<string[]> {
  const inspection = await inspectionOf(scope, resource, plan);
  return ((await scope.session.provider.foresee?.(inspection)) ?? []).map(inspection.context.redact);
}

async function inspectionOf(
  { ports, session }: Scope,
  resource: ResourceRecord,
  plan: ProviderPlan,
): Promise<Inspection> {
  // A sweep's session serves thousands of resources, and would search each one's report for all their credentials.
  const redactor = new Redactor();
  return {
    name: resource.name,
    mark: { serviceId: await ports.store.serviceId(), resourceId: resource.uid },
    plan,
    everTrue: healthOf(resource.status).flatMap((condition) => (wasEverTrue(condition) ? condition.type : [])),
    context: {
      ...session.context,
      conceal: (secret) => redactor.conceal(secret),
      redact: (text) => redactor.redact(session.context.redact(text)),
    },
  };
}
