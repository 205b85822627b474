import type { ApiClient } from "../../client/api.ts";
import { probe } from "../../client/previews.ts";
import { refString, resolveRef } from "../../client/refs.ts";
import { hasSucceeded, type OperationResult } from "../../client/track.ts";
import type { Health, ResourceSummary, ServiceInfo } from "../../schemas/api/bodies.ts";
import { PERMISSIONS, type Permission } from "../../schemas/api/route.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import { duration } from "../render/text.ts";
import type { Connected } from "../service/connect.ts";
import { type Finding, toFault } from "./findings.ts";
import { checkReceivers } from "./receivers.ts";

const PURPOSES: Record<Permission, string> = {
  viewer: "read resources and operations",
  planner: "preview changes",
  operator: "apply, delete and store secrets",
  approver: "approve destructive actions",
  "kubeconfig reader": "get kubeconfigs of your own",
  "break-glass": "read the stored admin credentials",
  administrator: "change the settings",
};

const UNKNOWN_PERMISSIONS: Finding = {
  check: "permission",
  status: "fault",
  code: "PermissionsUnknown",
  message: "The service lets you connect, but refuses to say what you may do.",
  remedy: "Deploy this version of Slipway. If you use a policy of your own, allow GET/v1/permissions/viewer in it.",
};

const NOT_PROBED: Finding = {
  check: "resource",
  status: "info",
  message: "Not checked.",
  remedy: "That needs the planner managed policy.",
};

/** Every check but that of the endpoint. With `name`, only that resource is probed. */
export async function runChecks(connected: Connected, name: string | undefined): Promise<Finding[]> {
  const { api, service } = connected;
  const answers = await Promise.all(PERMISSIONS.map((permission) => api.allows(permission)));
  const held = PERMISSIONS.filter((_permission, index) => answers[index]);
  const permissions = PERMISSIONS.map((permission) => permissionFinding(permission, held.includes(permission)));
  // Connecting took the viewer's permission, so this refusal says that the answers cannot be trusted.
  if (!held.includes("viewer")) return [UNKNOWN_PERMISSIONS];

  const listing = api.list("listResources");
  const schedule = async (): Promise<Finding> => {
    const [resources, health] = await Promise.all([listing, api.call("getHealth")]);
    return scheduleFinding(service, health, resources, Date.now());
  };
  const resources = async (): Promise<Finding[]> => {
    const refs = name === undefined ? (await listing).map(refOf) : [await resolveRef(api, name)];
    const failed = (await listing)
      .flatMap(failureFindings)
      .filter(({ subject }) => refs.some((ref) => formatRef(ref) === subject));
    if (!held.includes("planner")) return [NOT_PROBED, ...failed];
    return (await probeFindings(connected, refs)).map(
      (finding) => (finding.status === "ok" && failed.find(({ subject }) => subject === finding.subject)) || finding,
    );
  };
  const findings = await Promise.all([
    schedule().catch((error) => toFault("schedule", error)),
    checkCredentials(api).catch((error) => toFault("credentials", error)),
    checkReceivers(api).catch((error) => toFault("notifications", error)),
    resources().catch((error) => toFault("resource", error)),
  ]);
  return [...permissions, ...findings.flat()];
}

function permissionFinding(subject: Permission, held: boolean): Finding {
  const finding = { check: "permission", subject } as const;
  if (held) return { ...finding, status: "ok", message: `You may ${PURPOSES[subject]}.` };
  const remedy = `If you need to, ask for the service's ${subject} managed policy.`;
  return { ...finding, status: "info", message: `You may not ${PURPOSES[subject]}.`, remedy };
}

/** Whether they work shows in the probes of the resources that use them. */
async function checkCredentials(api: ApiClient): Promise<Finding[]> {
  const names = (await api.list("listCredentials")).map(({ provider, name }) => `${provider}/${name}`);
  if (names.length > 0) return [{ check: "credentials", status: "ok", message: `Stored: ${names.join(", ")}.` }];
  const remedy = 'Before you apply a cluster at a provider, run "slipway credential set PROVIDER".';
  return [{ check: "credentials", status: "info", message: "No provider's token is stored.", remedy }];
}

async function probeFindings(connected: Connected, refs: Ref[]): Promise<Finding[]> {
  if (refs.length === 0) {
    const remedy = 'Add one with "slipway apply -f FILE".';
    return [{ check: "resource", status: "info", message: "There are no resources to reach yet.", remedy }];
  }
  return (await probe(connected, refs, "probing")).map(probeFinding);
}

/** A probe does not show that the last change failed. */
function failureFindings(resource: ResourceSummary): Finding[] {
  const { phase, failure } = resource.status;
  if (phase !== "Failed" || failure === undefined) return [];
  return [{ check: "resource", subject: refString(resource), status: "fault", ...failure }];
}

function probeFinding(result: OperationResult): Finding {
  const { resource, state, message, failure } = result;
  const finding = { check: "resource", subject: formatRef(resource) } as const;
  const unknown = hasSucceeded(result) && result.conditions?.find(({ status }) => status === "Unknown");
  if (unknown) return { ...finding, status: "info", message: `Its health is unknown. ${unknown.message}` };
  // A team may see more than it may plan.
  if (failure?.code === "Forbidden") return { ...finding, status: "info", message: "You may not try it." };
  if (state === "Succeeded") return { ...finding, status: "ok", message: "The service can reach it." };
  return { ...finding, status: "fault", message, remedy: `See "slipway describe ${finding.subject}".`, ...failure };
}

const MINUTE_MS = 60_000;
/** Three intervals allow for a sweep that was missed and one that is slow. */
const INTERVALS_OF_GRACE = 3;
const LEAST_GRACE_MS = 5 * MINUTE_MS;
/** Until two sweeps have shown what the schedule is. */
const FIRST_GRACE_MS = 25 * 60 * MINUTE_MS;

function scheduleFinding({ mode }: ServiceInfo, health: Health, resources: ResourceSummary[], now: number): Finding {
  const { lastSweepAt, sweepIntervalSeconds: interval } = health;
  // If no sweep has ended yet, the oldest resource gives the service's age.
  const since = lastSweepAt ?? resources.map(({ metadata }) => metadata.createdAt).sort()[0];
  const silence = since === undefined ? 0 : now - Date.parse(since);
  const grace = interval ? Math.max(INTERVALS_OF_GRACE * interval * 1000, LEAST_GRACE_MS) : FIRST_GRACE_MS;
  const pace = interval ? `, ${duration(interval * 1000)} after the one before` : "";
  const message = lastSweepAt ? `The last sweep ended ${duration(silence)} ago${pace}.` : "No sweep has ended yet.";
  const finding = { check: "schedule", message } as const;

  if (lastSweepAt && silence <= grace) return { ...finding, status: "ok" };
  if (mode !== "aws") {
    const remedy = 'An embedded service that a command started has no schedule. Run "slipway serve" to have one.';
    return { ...finding, status: "info", remedy };
  }
  if (silence <= grace) {
    return { ...finding, status: "info", remedy: "On a new deployment, look again once the schedule has fired." };
  }
  const remedy =
    "Drift is going unnoticed. Check that the stack's schedule is enabled, and read the sweep's latest execution in Step Functions.";
  return { ...finding, status: "fault", code: "SweepSilent", remedy };
}
