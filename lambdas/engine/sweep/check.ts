import pLimit from "p-limit";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { MINUTE } from "../clock.ts";
import { messageOf, SlipwayError } from "../errors.ts";
import { observeAndPlanAll, type PlanResult } from "../loop/observe.ts";
import { readPauses } from "../pause.ts";
import type { Batch, Ports } from "../ports.ts";
import type { Providers, Target } from "../provider.ts";
import { appliedCredential, type ResourceRecord } from "../records.ts";
import { ProviderSession } from "../session.ts";
import { stateOf } from "../state.ts";
import { batchOf, namesIn } from "./batches.ts";
import { applyCheckResult } from "./check-result.ts";

/** How many resources are in memory at once, beside the provider's listing. */
const PAGE_SIZE = 100;
/** Every resource is in one partition of the table, which takes 1,000 write units a second. */
const CALLS_AT_ONCE = 8;
/** No page starts after this. The rest goes to a new execution. */
const STEP_BUDGET = 4 * MINUTE;

/** Looks for drift without an execution or a lease. It starts an operation only where there is work that may run. */
export async function checkBatch(ports: Ports, providers: Providers, batch: Batch): Promise<void> {
  const { store, clock } = ports;
  const { kind, requestedBy = "schedule" } = batch;
  const names = await namesIn(store, batch);
  const startedAt = clock.now();
  // A session lists the account once. Resources need another only if their credential has changed since the scan.
  const sessions = new Map<string | undefined, ProviderSession>();

  for (let start = 0; start < names.length; start += PAGE_SIZE) {
    if (clock.now() - startedAt > STEP_BUDGET) {
      await ports.workflows.startSweep({ rest: { ...batch, ...(await batchOf(store, kind, names.slice(start))) } });
      return;
    }
    const stored = await pLimit(CALLS_AT_ONCE).map(names.slice(start, start + PAGE_SIZE), (name) =>
      store.resources.get({ kind, name }),
    );
    // The listing may be older than what an operation has done since this step began.
    const resources = stored
      .filter((resource) => resource !== undefined)
      .filter((resource) => stateOf(resource).isCheckable && (resource.status.checkedAt ?? 0) <= startedAt)
      .filter(({ restsUntil = 0 }) => restsUntil <= startedAt || batch.requestedBy);

    for (const name of new Set(resources.map((resource) => appliedCredential(resource)?.name))) {
      const page = resources.filter((resource) => appliedCredential(resource)?.name === name);
      const session =
        sessions.get(name) ?? new ProviderSession(ports, providers, kind, page[0] && appliedCredential(page[0]));
      sessions.set(name, session);
      await session.guard(() => checkPage(ports, session, page, requestedBy));
    }
  }
}

async function checkPage(
  ports: Ports,
  session: ProviderSession,
  resources: ResourceRecord[],
  requestedBy: string,
): Promise<void> {
  const limit = pLimit(CALLS_AT_ONCE);
  const found = await observeIsolatingCrashes(ports, session, resources);
  const pauses = await readPauses(ports);
  await limit.map(resources, async (resource, index) => {
    const result = found[index];
    if (result === undefined) return;
    await applyCheckResult(ports, session, resource, result, {
      isPaused: pauses(resource) !== undefined,
      requestedBy,
    }).catch((error: unknown) => reportCrash(ports, session, resource, error));
  });
}

/** A resource that makes the provider crash is found by halving, so that it holds up no other. */
async function observeIsolatingCrashes(
  ports: Ports,
  session: ProviderSession,
  resources: ResourceRecord[],
): Promise<PlanResult[]> {
  const targetOf = (resource: ResourceRecord): Promise<Target> =>
    session.target(resource, { intent: "apply", revision: (resource.applied ?? resource.desired).revision });
  try {
    return await observeAndPlanAll(session, await pLimit(CALLS_AT_ONCE).map(resources, targetOf));
  } catch (error) {
    const [only, ...others] = resources;
    if (only && others.length === 0)
      return [{ presence: "unreadable", error: reportCrash(ports, session, only, error) }];
    const half = Math.ceil(resources.length / 2);
    const first = await observeIsolatingCrashes(ports, session, resources.slice(0, half));
    return [...first, ...(await observeIsolatingCrashes(ports, session, resources.slice(half)))];
  }
}

function reportCrash(
  { log, telemetry }: Ports,
  { redactor }: ProviderSession,
  resource: ResourceRecord,
  error: unknown,
): SlipwayError {
  const ref = formatRef(resource);
  const stack = error instanceof Error ? error.stack : undefined;
  log.error("Check failed", redactor.redact({ resource: ref, error: messageOf(error), stack }));
  telemetry?.count("ChecksFailed");
  if (error instanceof SlipwayError) return error;
  return new SlipwayError("CheckCrashed", "It could not be checked.", {
    remedy: `Look for ${ref} in the service's logs.`,
  });
}
