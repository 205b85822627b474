import type { Problem } from "../../../../schemas/api/problem.ts";
import { refOfLink } from "../../../../schemas/kinds/controlplane/kind.ts";
import { formatPath, valueAt } from "../../../../schemas/values/path.ts";
import { isBelow, minorNumber } from "../../../../schemas/values/version.ts";
import { specSchemaFor } from "../kinds.ts";
import { isChildLink, linksIn } from "../links.ts";
import type { CplnSpec } from "../model.ts";
import { TERRAFORM_TAG } from "../tags.ts";
import type { CplnDraft, PlanContext } from "./draft.ts";

/** What is wrong with a spec, or worth a warning, whatever the plan does. */
export function checkSpec(
  { kind, org, deadLinks, live, objections, readiness }: PlanContext,
  spec: CplnSpec,
): CplnDraft {
  const foreign = linksIn(specSchemaFor(kind), spec).filter((link) => link.org !== undefined && link.org !== org);
  const postponed = deadLinks
    .filter(isChildLink)
    .map((link) => `${formatPath(link.path)} waits for ${link.kind} ${link.name} to be made`);
  const isOpen = kind.wire === "mk8s" && (spec.firewall?.some(({ sourceCIDR }) => sourceCIDR.endsWith("/0")) ?? true);
  const misplaced = foreign.map(({ path, name }) => ({
    field: formatPath(["spec", ...path]),
    message: `links to another org than ${org}.`,
    remedy: `Write just ${name}.`,
  }));
  const unready =
    readiness?.ready === false && `The cluster is not ready: ${readiness.message ?? "no reason is given"}`;
  return {
    refusals: misplaced.length > 0 ? misplaced : objections,
    missing: deadLinks.flatMap(({ kind: linked, name }) => refOfLink(linked, name) ?? []),
    degraded: unready || postponed[0],
    warnings: [
      ...postponed.map((words) => `${words}.`),
      ...(isOpen ? ["The API server is open to everyone. List the addresses that may reach it in spec.firewall."] : []),
      ...(valueAt(spec, ["domain"]) ? ["spec.domain is deprecated. Control Plane's domain resource replaces it."] : []),
      ...(live?.tags[TERRAFORM_TAG]
        ? ["Terraform or Pulumi made it. Remove it from that tool's state, or the two will fight."]
        : []),
    ],
  };
}

export function creationProblems({ kind, title }: PlanContext, spec: CplnSpec): Problem[] {
  if (kind.wire === "secret" && valueAt(spec, ["data"]) === undefined) {
    return [{ field: "spec.data", message: `is required to create ${title}.`, remedy: "Add it." }];
  }
  if (kind.wire === "location" && valueAt(spec, ["provider"]) !== "byok") {
    return [{ field: "spec.provider", message: "must be byok in a new location.", remedy: "Remove it." }];
  }
  return [];
}

function versionChange({ differences }: PlanContext): { from: string; to: string; goesUp: boolean } | undefined {
  const change = differences.find(({ path }) => path[0] === "version");
  const [from, to] = [String(change?.from), String(change?.to)];
  return change && { from, to, goesUp: isBelow(from, to) };
}

export function checkUpgrade(context: PlanContext): CplnDraft {
  const change = versionChange(context);
  if (change === undefined) return {};
  const { from, to, goesUp } = change;
  const refuse = (message: string, remedy: string): CplnDraft => ({
    refusals: [{ field: "spec.version", message, remedy }],
  });
  if (!goesUp) return refuse(`is below the live ${from}, and cannot go down.`, `Set it to ${from}.`);
  // Kubernetes supports no such jump, and Control Plane's own rule on it is not published.
  const [major] = from.split(".");
  const next = minorNumber(from) + 1;
  return minorNumber(to) > next
    ? refuse(`skips ${major}.${next} on the way from ${from}.`, `Apply a version of ${major}.${next} first.`)
    : { warnings: [`The upgrade to ${to} cannot be undone.`] };
}

export function replacementWarnings(context: PlanContext): string[] {
  const change = versionChange(context);
  return change && !change.goesUp ? [`The cluster runs ${change.from}, and the new one gets ${change.to}.`] : [];
}
