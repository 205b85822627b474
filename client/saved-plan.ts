import type { Operation, ServiceInfo } from "../schemas/api/bodies.ts";
import type { PlanFile, PlanFileEntry } from "../schemas/api/plan-file.ts";
import { formatRef } from "../schemas/kinds/registry.ts";
import { ClientError } from "./errors.ts";
import { needsNoChange, planOf } from "./previews.ts";

export function toPlanEntry(preview: Operation): PlanFileEntry {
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
export function requireAsReviewed(file: PlanFile, previews: Operation[]): void {
  const byResource = (entries: PlanFileEntry[]) => new Map(entries.map((entry) => [entry.resource, entry]));
  const [reviewed, fresh] = [byResource(file.resources), byResource(previews.map(toPlanEntry))];
  const differences = [...new Set([...reviewed.keys(), ...fresh.keys()])].flatMap((resource) => {
    const difference = describeDifference(reviewed.get(resource), fresh.get(resource));
    return difference ? [`${resource} ${difference}`] : [];
  });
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
