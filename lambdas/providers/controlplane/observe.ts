import { SECOND } from "../../engine/clock.ts";
import { SlipwayError } from "../../engine/errors.ts";
import type { Clock } from "../../engine/ports.ts";
import { type Observation, type ObserveContext, type Observed, observeEach } from "../../engine/provider.ts";
import type { Item } from "../../vendors/controlplane/client.ts";
import { ownerOfKey } from "../../vendors/controlplane/client.ts";
import { connect, type Settings } from "./connect.ts";
import type { CplnKind } from "./kinds.ts";
import { isEnvelope } from "./kinds.ts";
import type { CplnTarget, Facts } from "./model.ts";
import { Subject } from "./subject.ts";
import { tryOut } from "./trial.ts";

export async function observe(
  settings: Settings,
  kind: CplnKind,
  targets: CplnTarget[],
  context: ObserveContext,
): Promise<Observation<Facts>[]> {
  const ownAccount = ownerOfKey(await context.credential())?.account;
  const isBatch = await context.once("is batch", async () => targets.length > 1);

  /** A listing only saves requests. What it lacks is read by name. */
  const find = async (subject: Subject): Promise<Item | undefined> => {
    const { api, target } = subject;
    if (!isBatch) return await subject.read();
    const listing = await context.once(
      `list ${api.org}`,
      async () => new Map((await api.list(kind.wire)).map((item) => [item.name, item])),
    );
    return listing.get(target.name) ?? (await subject.read({ isUnlisted: true }));
  };

  return await observeEach(targets, async (target) => {
    const subject = new Subject(await connect(settings, context, orgOf(target)), kind, target, context);
    return await observeOne(subject, await find(subject), ownAccount, context);
  });
}

/** Once a write may have gone to an org, the resource stays there. */
function orgOf({ goal, memo }: CplnTarget): string | undefined {
  const named = goal.spec?.org;
  if (memo === undefined || named === undefined || named === memo.org) return memo?.org ?? named;
  throw new SlipwayError("WrongAccount", `It is in org ${memo.org}, and cannot move to ${named}.`, {
    remedy: "Delete it, then apply it again.",
  });
}

async function observeOne(
  subject: Subject,
  live: Item | undefined,
  ownAccount: string | undefined,
  { once, clock }: ObserveContext,
): Promise<Observed<Facts>> {
  const { api, kind, target } = subject;
  const { goal, memo } = target;
  const { differences = [], deadLinks = [], wanted = {} } = goal.spec ? await subject.compare(goal.spec, live) : {};
  const isKnown = live !== undefined && live.id === memo?.id;
  const isOurs = subject.owns(live);
  const needsChildren = kind.wire === "gvc" && live && (goal.intent === "delete" || !differences.every(isEnvelope));

  const keys = new Map<string, string[]>();
  for (const account of new Set([goal.spec?.kubeconfigServiceAccount ?? [], memo?.keyAccounts ?? []].flat())) {
    const all = await once(`keys ${api.org} ${account}`, () => api.keysOf(account));
    if (all) keys.set(account, subject.ownAmong(all));
  }

  const isClaimed = goal.intent === "apply" && goal.claim !== undefined;
  const isGoing = isOurs && isKnown && memo?.deleting;
  // The refusal of anything else comes at once, and costs nothing.
  const replaces = differences.some(({ fixed }) => fixed);
  const needsTrial =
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
      objections: goal.spec && needsTrial ? await tryOut(subject, goal.spec, wanted, { isNew: !live, replaces }) : [],
      children: needsChildren ? await api.childrenOf(live.name) : [],
      readiness:
        isOurs && goal.spec && kind.wire === "mk8s" && !isGoing ? await readinessOf(subject, live, clock) : undefined,
    },
  };
}

/** A cluster that is not ready may answer as a passing fault does, so such an answer counts only when it comes twice. */
async function readinessOf({ api }: Subject, { name }: Item, clock: Clock): Promise<Facts["readiness"]> {
  const first = await api.readiness(name);
  if (!first.mayPass) return first;
  await clock.sleep(2 * SECOND);
  return await api.readiness(name);
}
