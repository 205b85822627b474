import * as z from "zod";
import { nameSchema } from "../kinds/fields.ts";
import { KIND_NAMES } from "../kinds/registry.ts";
import { refSchema, resourceSchemaOf } from "../kinds/resource.ts";
import type { Right } from "../kinds/settings/teams.ts";
import { accessSchema, namespaceSchema, revocationSchema, roleSchema } from "./access.ts";
import { backupIdSchema, backupSchema, restoreRequestSchema } from "./backups.ts";
import {
  approvalRequestSchema,
  credentialInfoSchema,
  healthSchema,
  keyRetirementSchema,
  keyRotationSchema,
  operationSchema,
  operationSummarySchema,
  pageOf,
  resourceSummarySchema,
  resourceViewSchema,
  secretBodySchema,
  secretInfoSchema,
  serviceInfoSchema,
  serviceKeySchema,
  uploadGrantSchema,
  uploadRequestSchema,
} from "./bodies.ts";
import { cancelRequestSchema, pauseRequestSchema, sweepRequestSchema } from "./control.ts";
import { accessEventSchema, historyItemSchema } from "./history.ts";
import { hostKeyChangeSchema } from "./host-keys.ts";
import { LIMITS } from "./limits.ts";
import { NOTIFY_ROUTES } from "./notify-routes.ts";
import {
  applyQuery,
  credential,
  cursor,
  deletionQuery,
  dryRun,
  fingerprint,
  heldPools,
  historyQuery,
  kind,
  kindFilter,
  orphan,
  ref,
  since,
} from "./parameters.ts";
import { QUERIES } from "./queries.ts";
import { RECOVERY_ROUTES } from "./recovery-routes.ts";
import { revisionDocumentSchema, revisionSchema } from "./revisions.ts";
import {
  promotionSchema,
  rolloutIdSchema,
  rolloutMemberSchema,
  rolloutRequestSchema,
  rolloutSchema,
} from "./rollouts.ts";
import { type ApiRoute, type Permission, route } from "./route.ts";
import { scaleRequestSchema } from "./scaling.ts";
import { identitySchema } from "./teams.ts";

const returns = <Reply extends z.ZodType>(reply: Reply) => ({ status: 200, reply }) as const;
const returnsKubeconfig = { ...returns(z.string()), replyType: "application/yaml" } as const;
const startsOperation = { status: 202, reply: operationSchema } as const;
const changesRollout = { status: 202, reply: rolloutSchema } as const;
const resourceBody = { body: z.lazy(() => z.union(KIND_NAMES.map(resourceSchemaOf))), rawBody: true } as const;
const deletionBody = { body: z.array(refSchema).optional(), rawBody: true } as const;

/** Only the gateway knows a caller's policies, so the answer is whether it lets this request through. */
function permissionCheck(permission: Permission, right?: Right) {
  const path = `/v1/permissions/${permission.replace(" ", "-")}`;
  const summary = `Succeed if the caller has the ${permission} permission.`;
  return route("GET", path, permission, { summary, teams: right && [right, "anything"], status: 204 });
}

/**
 * Every route, by its OpenAPI `operationId`. The router, the OpenAPI document, the IAM policies, the console's
 * allow-list and the client are derived from this table.
 */
export const ROUTES = {
  getService: route("GET", "/v1/service", "viewer", {
    summary: "Identify the service.",
    teams: "anyone",
    console: true,
    ...returns(serviceInfoSchema),
  }),
  getHealth: route("GET", "/v1/health", "viewer", {
    summary: "Say whether the schedule runs.",
    teams: "anyone",
    ...returns(healthSchema),
  }),
  listResources: route("GET", "/v1/resources", "viewer", {
    summary: "List resources, without their specs.",
    teams: ["view", "resources"],
    console: true,
    parameters: { cursor, kind: kindFilter },
    ...returns(pageOf(resourceSummarySchema)),
  }),
  getResource: route("GET", "/v1/resources/{kind}/{name}", "viewer", {
    summary: "Read a resource.",
    teams: ["view", "resource"],
    console: true,
    parameters: ref,
    ...returns(resourceViewSchema),
  }),
  listOperations: route("GET", "/v1/resources/{kind}/{name}/operations", "viewer", {
    summary: "List a resource's operations, newest first.",
    teams: ["view", "history"],
    console: true,
    parameters: { ...ref, cursor },
    ...returns(pageOf(operationSummarySchema)),
  }),
  listHistory: route("GET", "/v1/history", "viewer", {
    summary: "List the whole fleet's operations and access, newest first. A page may be empty, and still have a next.",
    teams: ["view", "history"],
    parameters: { ...historyQuery, cursor },
    ...returns(pageOf(historyItemSchema)),
  }),
  listAccessHistory: route("GET", "/v1/resources/{kind}/{name}/access", "viewer", {
    summary: "List the credentials that a cluster's users have got, and their revocations, newest first.",
    teams: ["view", "history"],
    parameters: { ...ref, since, cursor },
    ...returns(pageOf(accessEventSchema)),
  }),
  getOperation: route("GET", "/v1/operations/{id}", "viewer", {
    summary: "Read an operation, with its plan and progress.",
    teams: ["view", "operation"],
    console: true,
    parameters: { id: z.string().max(64) },
    ...returns(operationSchema),
  }),
  listRevisions: route("GET", "/v1/resources/{kind}/{name}/revisions", "viewer", {
    summary: "List a resource's revisions, newest first.",
    teams: ["view", "resource"],
    parameters: ref,
    ...returns(pageOf(revisionSchema)),
  }),
  getRevision: route("GET", "/v1/resources/{kind}/{name}/revisions/{number}", "viewer", {
    summary: "Read a revision, as a resource that can be submitted again.",
    teams: ["view", "resource"],
    parameters: { ...ref, number: z.string().transform(Number).pipe(z.int().min(1)) },
    ...returns(revisionDocumentSchema),
  }),

  submitResource: route("PUT", "/v1/resources/{kind}/{name}", "operator", {
    summary: "Submit a resource, as JSON or YAML. Honours If-Match and If-None-Match.",
    teams: ["operate", "spec"],
    guardsSettings: true,
    parameters: { ...ref, dryRun, ...applyQuery, fingerprint },
    ...resourceBody,
    ...startsOperation,
  }),
  deleteResource: route("DELETE", "/v1/resources/{kind}/{name}", "operator", {
    summary: "Ask for a resource's deletion, which then needs approval. Honours If-Match.",
    teams: ["operate", "resource"],
    guardsSettings: true,
    parameters: { ...ref, dryRun, orphan, ...deletionQuery, fingerprint },
    ...deletionBody,
    ...startsOperation,
  }),
  previewResource: route("POST", "/v1/previews/{kind}/{name}", "planner", {
    summary: "Preview a resource, without the right to submit it.",
    teams: ["plan", "spec"],
    parameters: { ...ref, ...applyQuery },
    ...resourceBody,
    ...startsOperation,
  }),
  previewDeletion: route("POST", "/v1/previews/{kind}/{name}/deletion", "planner", {
    summary: "Preview a resource's deletion, without the right to ask for it.",
    teams: ["plan", "resource"],
    parameters: { ...ref, ...deletionQuery },
    ...deletionBody,
    ...startsOperation,
  }),
  probeResource: route("POST", "/v1/probes/{kind}/{name}", "planner", {
    summary:
      "Preview the stored spec, which fails unless the service can read the resource, and it exists and is healthy.",
    teams: ["plan", "resource"],
    console: true,
    parameters: ref,
    ...startsOperation,
  }),
  approveChange: route("POST", "/v1/approvals/{kind}/{name}", "approver", {
    summary: "Approve destructive actions of one generation.",
    teams: ["approve", "resource"],
    guardsSettings: true,
    console: true,
    parameters: ref,
    body: approvalRequestSchema,
    ...startsOperation,
  }),
  checkResource: route("POST", "/v1/checks/{kind}/{name}", "operator", {
    summary: "Do now whatever is due: resume, retry or check for drift.",
    teams: ["operate", "resource"],
    guardsSettings: true,
    console: true,
    parameters: ref,
    ...startsOperation,
  }),

  pauseResource: route("PUT", "/v1/pauses/{kind}/{name}", "operator", {
    summary: "Stop every write to a resource. Submissions are still accepted, and wait.",
    teams: ["operate", "resource"],
    guardsSettings: true,
    console: true,
    parameters: ref,
    body: pauseRequestSchema,
    status: 204,
  }),
  resumeResource: route("DELETE", "/v1/pauses/{kind}/{name}", "operator", {
    summary: "Lift a resource's pause.",
    teams: ["operate", "resource"],
    guardsSettings: true,
    console: true,
    parameters: ref,
    status: 204,
  }),
  pauseService: route("PUT", "/v1/pauses/all", "operator", {
    summary: "Pause every resource, also those that are yet to be submitted.",
    body: pauseRequestSchema,
    status: 204,
  }),
  resumeService: route("DELETE", "/v1/pauses/all", "operator", {
    summary: "Lift the service's pause. A resource's own stays.",
    status: 204,
  }),
  cancelOperation: route("POST", "/v1/cancellations/{kind}/{name}", "operator", {
    summary: "Stop a resource's work between actions, or call off a change that waits.",
    teams: ["operate", "resource"],
    guardsSettings: true,
    console: true,
    parameters: ref,
    body: cancelRequestSchema,
    ...startsOperation,
  }),
  scalePools: route("POST", "/v1/tasks/scale/{kind}/{name}", "operator", {
    summary: "Set the counts of pools now, and hold them against applies and repairs for a while.",
    teams: ["operate", "resource"],
    parameters: ref,
    body: scaleRequestSchema,
    ...startsOperation,
  }),
  releaseHolds: route("DELETE", "/v1/holds/{kind}/{name}", "operator", {
    summary: "End the holds on a cluster's pools. That takes no node away.",
    teams: ["operate", "resource"],
    parameters: { ...ref, pools: heldPools },
    status: 204,
  }),
  requestSweep: route("POST", "/v1/sweeps", "operator", {
    summary: "Have the sweep check idle resources now. Each one's checkedAt or operationId then changes.",
    teams: ["operate", "sweep"],
    body: sweepRequestSchema,
    status: 204,
  }),

  listRollouts: route("GET", "/v1/rollouts", "viewer", {
    summary: "List rollouts.",
    teams: ["view", "rollouts"],
    console: true,
    parameters: { cursor },
    ...returns(pageOf(rolloutSchema)),
  }),
  getRollout: route("GET", "/v1/rollouts/{id}", "viewer", {
    summary: "Get a rollout.",
    teams: ["view", "rollout"],
    console: true,
    parameters: { id: rolloutIdSchema },
    ...returns(rolloutSchema),
  }),
  listRolloutMembers: route("GET", "/v1/rollouts/{id}/members", "viewer", {
    summary: "List a rollout's members, with their waves and destructive actions.",
    teams: ["view", "rollout"],
    console: true,
    parameters: { id: rolloutIdSchema },
    ...returns(pageOf(rolloutMemberSchema)),
  }),
  submitRollout: route("POST", "/v1/rollouts", "operator", {
    summary: "Apply what previews have shown, wave by wave.",
    teams: ["operate", "previews"],
    body: rolloutRequestSchema,
    ...changesRollout,
  }),
  cancelRollout: route("POST", "/v1/rollouts/{id}/cancellation", "operator", {
    summary: "Submit no more of a rollout's members.",
    teams: ["operate", "rollout"],
    console: true,
    parameters: { id: rolloutIdSchema },
    ...changesRollout,
  }),
  resumeRollout: route("POST", "/v1/rollouts/{id}/resumption", "operator", {
    summary: "Carry on with a halted or cancelled rollout.",
    teams: ["operate", "rollout"],
    console: true,
    parameters: { id: rolloutIdSchema },
    ...changesRollout,
  }),
  // Not below /v1/rollouts, where the operator's wildcard would match it.
  approveRollout: route("POST", "/v1/rollout-approvals/{id}", "approver", {
    summary: "Approve the destructive actions of a rollout's members.",
    teams: ["approve", "rollout"],
    console: true,
    parameters: { id: rolloutIdSchema },
    ...changesRollout,
  }),
  promoteRollout: route("POST", "/v1/rollout-promotions/{id}", "approver", {
    summary: "Open the gate at which a rollout waits.",
    teams: ["approve", "rollout"],
    console: true,
    parameters: { id: rolloutIdSchema },
    body: promotionSchema,
    ...changesRollout,
  }),

  createBackup: route("POST", "/v1/tasks/backup/{kind}/{name}", "operator", {
    summary: "Back a cluster up.",
    teams: ["operate", "resource"],
    parameters: ref,
    ...startsOperation,
  }),
  restoreBackup: route("POST", "/v1/tasks/restore/{kind}/{name}", "operator", {
    summary: "Build a cluster anew from a backup. Wiping its hosts needs approval. Honours If-Match.",
    teams: ["operate", "restore"],
    parameters: { ...ref, dryRun },
    body: restoreRequestSchema,
    ...startsOperation,
  }),
  listBackups: route("GET", "/v1/backups/{kind}/{name}", "viewer", {
    summary: "List a cluster's backups, newest first. They outlive the cluster.",
    teams: ["view", "backups"],
    parameters: ref,
    ...returns(pageOf(backupSchema)),
  }),
  deleteBackup: route("DELETE", "/v1/backups/{kind}/{name}/{id}", "approver", {
    summary: "Delete a backup.",
    teams: ["approve", "backup"],
    parameters: { ...ref, id: backupIdSchema },
    status: 204,
  }),

  getKubeconfig: route("GET", "/v1/kubeconfigs/{kind}/{name}", "kubeconfig reader", {
    summary: "Get an admin kubeconfig of the caller's own, which works for an hour.",
    teams: ["enter:view", "kubeconfig"],
    parameters: ref,
    ...returnsKubeconfig,
  }),
  // The role comes first and the namespace last, so that an IAM policy can allow one and not another.
  getRoleKubeconfig: route("GET", "/v1/kubeconfigs/{role}/{kind}/{name}", "kubeconfig reader", {
    summary: "Get a kubeconfig of the caller's own for an hour, with a role in the whole cluster.",
    teams: ["enter:view", "kubeconfig"],
    parameters: { role: roleSchema, ...ref },
    ...returnsKubeconfig,
  }),
  getNamespaceKubeconfig: route("GET", "/v1/kubeconfigs/{role}/{kind}/{name}/{namespace}", "kubeconfig reader", {
    summary: "Get a kubeconfig of the caller's own for an hour, with a role in one namespace.",
    teams: ["enter:view", "kubeconfig"],
    parameters: { role: roleSchema, ...ref, namespace: namespaceSchema },
    ...returnsKubeconfig,
  }),
  breakGlass: route("POST", "/v1/break-glass/{kind}/{name}", "break-glass", {
    summary: "Read a cluster's stored admin kubeconfig. That is logged, and sends an event.",
    parameters: ref,
    ...returnsKubeconfig,
  }),
  listAccess: route("GET", "/v1/access", "viewer", {
    summary: "List who holds a credential that has not expired.",
    teams: ["view", "access"],
    parameters: { cursor, cluster: refSchema.optional().describe("Only in this cluster, such as `doks/staging`.") },
    ...returns(pageOf(accessSchema)),
  }),
  revokeAccess: route("POST", "/v1/revocations", "operator", {
    summary: "Revoke a person's tokens, or everyone's. The sweep finishes those that are still Revoking.",
    teams: ["operate", "revocation"],
    body: revocationSchema,
    ...returns(pageOf(accessSchema)),
  }),

  listSecrets: route("GET", "/v1/secrets", "viewer", {
    summary: "List the names of secrets.",
    teams: ["view", "secrets"],
    ...returns(pageOf(secretInfoSchema)),
  }),
  setSecret: route("PUT", "/v1/secrets/{name}", "operator", {
    summary: "Store a secret that specs can name with secretRef.",
    parameters: { name: nameSchema },
    body: secretBodySchema,
    status: 204,
  }),
  deleteSecret: route("DELETE", "/v1/secrets/{name}", "operator", {
    summary: "Delete a secret.",
    parameters: { name: nameSchema },
    status: 204,
  }),
  listCredentials: route("GET", "/v1/credentials", "viewer", {
    summary: "List the names of provider credentials.",
    teams: ["view", "credentials"],
    ...returns(pageOf(credentialInfoSchema)),
  }),
  setCredential: route("PUT", "/v1/credentials/{provider}/{name}", "operator", {
    summary: "Store a provider credential. One that replaces another must see the resources that depend on it.",
    parameters: credential,
    body: secretBodySchema,
    status: 204,
  }),
  deleteCredential: route("DELETE", "/v1/credentials/{provider}/{name}", "operator", {
    summary: "Delete a provider credential.",
    parameters: credential,
    status: 204,
  }),
  requestUpload: route("POST", "/v1/uploads", "operator", {
    summary: "Get a short-lived URL to upload a file to, unless the service has the file already.",
    teams: ["operate", "anything"],
    body: uploadRequestSchema,
    ...returns(uploadGrantSchema),
  }),
  requestManifestUpload: route("POST", "/v1/manifests", "planner", {
    summary: "Get a short-lived URL to upload an add-on's objects to, which even a preview needs.",
    teams: ["plan", "anything"],
    body: uploadRequestSchema.safeExtend({ size: z.int().min(0).max(LIMITS.manifestBytes) }),
    ...returns(uploadGrantSchema),
  }),

  getServiceKey: route("POST", "/v1/ssh-key", "operator", {
    summary: "Get the public half of the service's SSH key, which is made on first use.",
    ...returns(serviceKeySchema),
  }),
  rotateServiceKey: route("POST", "/v1/ssh-key/rotation", "operator", {
    summary: "Make the next key unless there is one, and try it on every host that uses the service's key.",
    ...returns(keyRotationSchema),
  }),
  retireServiceKey: route("POST", "/v1/ssh-key/retirement", "operator", {
    summary: "Retire the old key, if the trials show that every host accepts the next one.",
    body: keyRetirementSchema,
    ...returns(serviceKeySchema),
  }),
  acceptHostKey: route("POST", "/v1/host-keys", "operator", {
    summary: "Accept a host's new SSH host key in place of the pinned one.",
    body: hostKeyChangeSchema,
    status: 204,
  }),

  // The query comes before the kind, so that an IAM policy can allow one query and not another.
  queryVersions: route("POST", "/v1/queries/versions/{kind}", "planner", {
    summary: "List the versions that a provider offers, newest first.",
    teams: ["plan", "credential"],
    parameters: { kind },
    body: QUERIES.versions.input,
    ...returns(QUERIES.versions.output),
  }),
  queryImport: route("POST", "/v1/queries/import/{kind}", "planner", {
    summary: "Describe what exists at a provider, as resources that can be adopted.",
    parameters: { kind },
    body: QUERIES.import.input,
    ...returns(QUERIES.import.output),
  }),
  queryJoin: route("POST", "/v1/queries/join/{kind}", "operator", {
    summary: "Get the script that joins a machine to a cluster's pool. It is a secret.",
    teams: ["operate", "join"],
    parameters: { kind },
    body: QUERIES.join.input,
    ...returns(QUERIES.join.output),
  }),

  ...NOTIFY_ROUTES,
  ...RECOVERY_ROUTES,

  getOpenApi: route("GET", "/v1/openapi.json", "viewer", {
    summary: "This document.",
    teams: "anyone",
    ...returns(z.looseObject({})),
  }),
  getIdentity: route("GET", "/v1/whoami", "viewer", {
    summary: "Say who the caller is, and what their teams are granted.",
    teams: "anyone",
    ...returns(identitySchema),
  }),
  mayView: permissionCheck("viewer", "view"),
  mayPlan: permissionCheck("planner", "plan"),
  mayOperate: permissionCheck("operator", "operate"),
  mayApprove: permissionCheck("approver", "approve"),
  mayReadKubeconfigs: permissionCheck("kubeconfig reader", "enter:view"),
  mayBreakGlass: permissionCheck("break-glass"),
  mayAdminister: permissionCheck("administrator"),
} as const satisfies Record<string, ApiRoute>;

export type Routes = typeof ROUTES;
export type RouteId = keyof Routes;

export const ROUTE_LIST = Object.entries(ROUTES).map(([id, row]) => ({ ...row, id }) as ApiRoute & { id: RouteId });
