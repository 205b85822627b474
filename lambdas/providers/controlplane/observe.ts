import { SECOND } from "../../engine/clock.ts";
import { SlipwayError } from "../../engine/errors.ts";
import type { Clock } from "../../engine/ports.ts";
import { type Observation, type ObserveContext, type Observed, observeEach } from "../../engine/provider.ts";
import { type CplnObject, ownerOfKey } from "../../vendors/controlplane/client.ts";
import { type CplnSettings, connect } from "./connect.ts";
import { dryRunProblems } from "./dry-run.ts";
import { type CplnKind, isEnvelope } from "./kinds.ts";
import type { CplnFacts, CplnTarget } from "./model.ts";
import { CplnResource } from "./resource.ts";

export async function observe(
  settings: CplnSettings,
  kind: CplnKind,
  targets: CplnTarget[],
  context: ObserveContext,
): Promise<Observation<CplnFacts>[]> {
  const ownAccount = ownerOfKey(await context.credential())?.account;
  const isBatch = await context.once("is batch", async () => targets.length > 1);

  /** A listing only saves requests. What it lacks is read by name. */
  const find = async (resource: CplnResource): Promise<CplnObject | undefined> => {
    const { api, target } = resource;
    if (!isBatch) return await resource.read();
    const listing = await context.once(
      `list ${api.org}`,
      async () => new Map((await api.list(kind.wire)).map((item) => [item.name, item])),
    );
    return listing.get(target.name) ?? (await resource.read({ isUnlisted: true }));
  };

  return await observeEach(targets, async (target) => {
    const resource = new CplnResource(await connect(settings, context, pinnedOrg(target)), kind, target, context);
    return await observeOne(resource, await find(resource), ownAccount, context);
  });
}

/** The memo fixes the org from the first write on, so that a changed spec cannot leave an object behind. */
function pinnedOrg({ goal, memo }: CplnTarget): string | undefined {
  const named = goal.spec?.org;
  if (memo === undefined || named === undefined || named === memo.org) return memo?.org ?? named;
  throw new SlipwayError("WrongAccount", `It is in org ${memo.org}, and cannot move to ${named}.`, {
    remedy: "Delete it, then apply it again.",
  });
}

async function observeOne(
  resource: CplnResource,
  live: CplnObject | undefined,
  ownAccount: string | undefined,
  { once, clock }: ObserveContext,
): Promise<Observed<CplnFacts>> {
  const { api, kind, target } = resource;
  const { goal, memo } = target;
  const { differences = [], deadLinks = [], wanted = {} } = goal.spec ? await resource.compare(goal.spec, live) : {};
  const isKnown = live !== undefined && live.id === memo?.id;
  const isOurs = resource.owns(live);
  const needsChildren = kind.wire === "gvc" && live && (goal.intent === "delete" || !differences.every(isEnvelope));

  const keys = new Map<string, string[]>();
  for (const account of new Set([goal.spec?.kubeconfigServiceAccount ?? [], memo?.keyAccounts ?? []].flat())) {
    const all = await once(`keys ${api.org} ${account}`, () => api.listKeys(account));
    if (all) keys.set(account, resource.ownKeyNames(all));
  }

  const isClaimed = goal.intent === "apply" && goal.claim !== undefined;
  const isGoing = isOurs && isKnown && memo?.deleting;
  // Other writes need no dry run: they are refused at once, before anything has been deleted.
  const replaces = differences.some(({ fixed }) => fixed);
  const needsDryRun =
    kind.wire === "mk8s" ? !live || !differences.every(isEnvelope) : replaces && kind.wire === "secret";
  return {
    presence: live && !isGoing && (isOurs || isClaimed || isKnown) ? "present" : "absent",
    facts: {
      org: api.org,
      live,
      differences,
      deadLinks,
      keys,
      ownAccount,
      objections:
        goal.spec && needsDryRun ? await dryRunProblems(resource, goal.spec, wanted, { isNew: !live, replaces }) : [],
      children: needsChildren ? await api.listChildren(live.name) : [],
      readiness:
        isOurs && goal.spec && kind.wire === "mk8s" && !isGoing
          ? await readReadiness(resource, live, clock)
          : undefined,
    },
  };
}

/** "Not ready" and a brief outage can both be a 5xx, so that answer is believed only the second time. */
async function readReadiness(
  { api }: CplnResource,
  { name }: CplnObject,
  clock: Clock,
): Promise<CplnFacts["readiness"]> {
  const first = await api.readiness(name);
  if (!first.mayPass) return first;
  await clock.sleep(2 * SECOND);
  return await api.readiness(name);
}
