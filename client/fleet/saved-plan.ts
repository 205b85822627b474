import type { Operation, ServiceInfo } from "../../schemas/api/bodies.ts";
import { PLAN_FILE, type PlanFile, type PlanFileEntry } from "../../schemas/api/plan-file.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { renderingsOf } from "../addons/prepare.ts";
import { ClientError } from "../errors.ts";
import { needsNoChange, planOf } from "../previews.ts";
import type { FleetPlan } from "./plan.ts";
import type { RolloutPlan } from "./waves.ts";

/** A plan that an earlier release would carry out the same way has that release's format. */
export function toPlanFile(
  service: ServiceInfo,
  inputs: PlanFile["inputs"],
  { prepared, rollout, skipped }: FleetPlan,
  previews: Operation[],
): PlanFile {
  const isPlain = !rollout && inputs.selector === undefined && !inputs.skipUnreachable && inputs.pace === undefined;
  return {
    kind: PLAN_FILE.kind,
    format: isPlain ? 1 : PLAN_FILE.format,
    service: service.id,
    inputs,
    rollout: rollout && asReviewed(rollout),
    skipped: skipped.length > 0 ? skipped.map(({ resource }) => formatRef(resource)) : undefined,
    resources: previews.map(toPlanEntry),
    renderings: renderingsOf(prepared),
  };
}

/** What is only checked is left out, since other pull requests and rollouts change that. */
function asReviewed({ waves, replaces }: RolloutPlan): PlanFile["rollout"] {
  const changing = waves.map(({ selector, step, soak, gate, members }) => {
    const resources = members.flatMap(({ ref, upToDate }) => (upToDate ? [] : ref));
    return { selector, step, soak, gate, resources };
  });
  return { waves: changing.filter(({ resources }) => resources.length > 0), replaces };
}

function toPlanEntry(preview: Operation): PlanFileEntry {
  const { resource, type } = preview;
  return {
    resource: formatRef(resource),
    intent: type === "delete" ? "delete" : "apply",
    uid: resource.uid,
    generation: resource.generation,
    upToDate: needsNoChange(preview),
    fingerprint: requireFingerprint(preview),
    plan: planOf(preview),
  };
}

function requireFingerprint({ fingerprint }: Operation): string {
  if (fingerprint !== undefined) return fingerprint;
  throw new ClientError("UnexpectedReply", "The service gave its plan no fingerprint.", "Use a CLI of its version.");
}

export function requireSameService(service: ServiceInfo, file: PlanFile): void {
  if (file.service === service.id) return;
  const message = `The plan was made by service ${file.service}, and this is ${service.id}.`;
  throw new ClientError("PlanOutdated", message, "Choose the service that made it, or make a new plan with this one.");
}

/** The service checks each resource as it is submitted. This checks them all first, so that a stale file applies none. */
export function requireAsReviewed(file: PlanFile, previews: Operation[], rollout: RolloutPlan | undefined): void {
  const byResource = (entries: PlanFileEntry[]) => new Map(entries.map((entry) => [entry.resource, entry]));
  const [reviewed, fresh] = [byResource(file.resources), byResource(previews.map(toPlanEntry))];
  const differences = [...new Set([...reviewed.keys(), ...fresh.keys()])].flatMap((resource) => {
    const difference = describeDifference(reviewed.get(resource), fresh.get(resource));
    return difference ? [`${resource} ${difference}`] : [];
  });
  const [before, now] = [file.rollout, rollout && asReviewed(rollout)];
  if (JSON.stringify(before?.waves ?? []) !== JSON.stringify(now?.waves ?? []))
    differences.push("The waves are not those that were reviewed.");
  // One that has ended meanwhile needs no replacing.
  for (const id of now?.replaces.filter((each) => !before?.replaces.includes(each)) ?? [])
    differences.push(`It would now replace rollout ${id}.`);
  if (differences.length === 0) return;
  const message = ["This is no longer the plan that was reviewed, so nothing was applied.", ...differences].join("\n");
  throw new ClientError("PlanOutdated", message, "Make a new plan, review it, and apply that.");
}

function describeDifference(reviewed: PlanFileEntry | undefined, fresh: PlanFileEntry | undefined): string | undefined {
  // Neither plan changes it, so it does not matter what other pull requests have done to it since.
  if ([reviewed, fresh].every((entry) => entry === undefined || entry.upToDate)) return undefined;
  if (reviewed === undefined) return "is not in the reviewed plan.";
  if (fresh === undefined) return "is in the reviewed plan, but not in the present one.";
  if (reviewed.fingerprint === fresh.fingerprint) return undefined;
  if (reviewed.uid !== fresh.uid || reviewed.generation !== fresh.generation) {
    return "has been applied or deleted since the plan was made.";
  }
  const [request] = reviewed.fingerprint.split(".");
  return fresh.fingerprint.startsWith(`${request}.`)
    ? "needs other actions now, because what exists has changed."
    : "is not as it was in the files that were planned.";
}
