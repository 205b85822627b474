import pLimit from "p-limit";
import { formatRef, KINDS, type Kind } from "../../../schemas/kinds/registry.ts";
import { MINUTE } from "../clock.ts";
import { messageOf, SlipwayError } from "../errors.ts";
import { observeAndPlanAll, type PlanResult } from "../loop/observe.ts";
import { readPauses } from "../pause.ts";
import type { Batch, Ports } from "../ports.ts";
import type { Providers, Target } from "../provider.ts";
import { appliedCredential, type ResourceRecord } from "../records.ts";
import { ProviderSession } from "../session.ts";
import { stateOf } from "../state.ts";
import { namesIn, packNames } from "./batches.ts";
import { applyCheckResult } from "./check-result.ts";
import { Tasks } from "./tasks.ts";

/** How many resources are in memory at once, beside the provider's listing. */
const PAGE_SIZE = 100;
/** Every resource is in one partition of the table, which takes 1,000 write units a second. */
const CALLS_AT_ONCE = 8;
/** S3 gives 5,500 objects a second. */
const SPECS_AT_ONCE = 32;
/** Clusters that are being asked. One that hangs holds one of these places until its request's time is up. */
const TASKS_AT_ONCE = 64;
/** No page starts after this. The rest goes to a new execution. */
const STEP_BUDGET = 4 * MINUTE;

/** Looks for drift without an execution or a lease. It starts an operation only where there is work that may run. */
export async function checkBatch(ports: Ports, providers: Providers, batch: Batch): Promise<void> {
  const { kind, requestedBy = "schedule" } = batch;
  const [tasks, limit] = [new Tasks(TASKS_AT_ONCE), pLimit(CALLS_AT_ONCE)];
  // A session lists the account once. Resources need another only if their credential has changed since the scan.
  const sessions = new Map<string | undefined, ProviderSession>();

  /** Observes resources together, and returns what is then left to do for each. */
  const observe = async (session: ProviderSession, resources: ResourceRecord[]): Promise<(() => Promise<void>)[]> => {
    const found = await session.guard(() => observeIsolatingCrashes(ports, session, resources));
    const pauses = await readPauses(ports);
    return resources.map((resource, index) => async () => {
      const [result, isPaused] = [found[index], pauses(resource) !== undefined];
      if (result === undefined) return;
      await applyCheckResult(ports, session, resource, result, { isPaused, requestedBy, limit }).catch(
        (error: unknown) => reportCrash(ports, session, resource, error),
      );
    });
  };

  try {
    for await (const resources of groupsIn(ports, batch)) {
      const credential = resources[0] && appliedCredential(resources[0]);
      const open = (): ProviderSession => new ProviderSession(ports, providers, kind, credential);
      const shared = sessions.get(credential?.name) ?? open();
      sessions.set(credential?.name, shared);
      if (isListed(kind)) for (const rest of await observe(shared, resources)) await tasks.start(rest);
      else {
        // Observing these means asking their cluster or their hosts, which may hang.
        const session = open().shareReadsWith(shared);
        await tasks.start(
          async () => void (await Promise.all((await observe(session, resources)).map((rest) => rest()))),
        );
      }
    }
  } finally {
    await tasks.finish();
  }
}

/** Whether one listing of a vendor's account shows all resources of the kind. */
function isListed(kind: Kind): boolean {
  return KINDS[kind].vendor !== undefined;
}

function clusterOf({ desired }: ResourceRecord): string | undefined {
  return desired.relations?.within;
}

/** The resources that are due, in groups that one `observe` can take: those in one cluster, or in one listing. */
async function* groupsIn({ store, clock, workflows }: Ports, batch: Batch): AsyncGenerator<ResourceRecord[]> {
  const { kind } = batch;
  const names = await namesIn(store, batch);
  const startedAt = clock.now();
  const groups = new Map<string | undefined, ResourceRecord[]>();

  for (let start = 0; start < names.length; start += PAGE_SIZE) {
    if (clock.now() - startedAt > STEP_BUDGET) {
      await workflows.startSweep({ rest: { ...batch, names: await packNames(store, names.slice(start)) } });
      break;
    }
    const stored = await store.resources.getAll(
      names.slice(start, start + PAGE_SIZE).map((name) => formatRef({ kind, name })),
    );
    // The listing may be older than what an operation has done since this step began.
    const resources = stored
      .filter((resource) => stateOf(resource).isCheckable && (resource.status.checkedAt ?? 0) <= startedAt)
      .filter(({ restsUntil = 0 }) => restsUntil <= startedAt || batch.requestedBy);
    for (const resource of resources) {
      const key = clusterOf(resource) ?? (isListed(kind) ? appliedCredential(resource)?.name : resource.name);
      groups.set(key, [...(groups.get(key) ?? []), resource]);
    }

    // A batch lists a cluster's resources together, so the last cluster's may go on in the next page.
    const unfinished = resources.map(clusterOf).at(-1);
    for (const [key, group] of groups) {
      if (unfinished !== undefined && key === unfinished) continue;
      groups.delete(key);
      yield group;
    }
  }
  yield* groups.values();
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
    return await observeAndPlanAll(session, await pLimit(SPECS_AT_ONCE).map(resources, targetOf));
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
