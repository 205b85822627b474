import * as z from "zod";
import { nameSchema } from "../kinds/fields.ts";
import { KIND_NAMES } from "../kinds/registry.ts";
import { refSchema, resourceSchemaOf } from "../kinds/resource.ts";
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
import { hostKeyChangeSchema } from "./host-keys.ts";
import {
  applyQuery,
  credential,
  cursor,
  deletionQuery,
  dryRun,
  fingerprint,
  kind,
  kindFilter,
  orphan,
  ref,
} from "./parameters.ts";
import { QUERIES } from "./queries.ts";
import { revisionDocumentSchema, revisionSchema } from "./revisions.ts";
import { rolloutIdSchema, rolloutMemberSchema, rolloutRequestSchema, rolloutSchema } from "./rollouts.ts";
import type { ApiRoute, Permission } from "./route.ts";

const returns = <Reply extends z.ZodType>(reply: Reply) => ({ status: 200, reply }) as const;
const startsOperation = { status: 202, reply: operationSchema } as const;
const changesRollout = { status: 202, reply: rolloutSchema } as const;
const resourceBody = { body: z.lazy(() => z.union(KIND_NAMES.map(resourceSchemaOf))), rawBody: true } as const;
const deletionBody = { body: z.array(refSchema).optional(), rawBody: true } as const;

/** Only the gateway knows a caller's policies, so the answer is whether it lets this request through. */
function permissionCheck(permission: Permission) {
  const path = `/v1/permissions/${permission.replace(" ", "-")}`;
  const summary = `Succeed if the caller has the ${permission} permission.`;
  return { method: "GET", path, summary, permission, status: 204 } as const;
}

/**
 * Every route, by its OpenAPI `operationId`. The router, the OpenAPI document, the IAM policies, the console's
 * allow-list and the client are derived from this table.
 */
export const ROUTES = {
  getService: {
    method: "GET",
    path: "/v1/service",
    summary: "Identify the service.",
    permission: "viewer",
    console: true,
    ...returns(serviceInfoSchema),
  },
  getHealth: {
    method: "GET",
    path: "/v1/health",
    summary: "Say whether the schedule runs.",
    permission: "viewer",
    ...returns(healthSchema),
  },
  listResources: {
    method: "GET",
    path: "/v1/resources",
    summary: "List resources, without their specs.",
    permission: "viewer",
    console: true,
    parameters: { cursor, kind: kindFilter },
    ...returns(pageOf(resourceSummarySchema)),
  },
  getResource: {
    method: "GET",
    path: "/v1/resources/{kind}/{name}",
    summary: "Read a resource.",
    permission: "viewer",
    console: true,
    parameters: ref,
    ...returns(resourceViewSchema),
  },
  listOperations: {
    method: "GET",
    path: "/v1/resources/{kind}/{name}/operations",
    summary: "List a resource's operations, newest first.",
    permission: "viewer",
    console: true,
    parameters: { ...ref, cursor },
    ...returns(pageOf(operationSummarySchema)),
  },
  getOperation: {
    method: "GET",
    path: "/v1/operations/{id}",
    summary: "Read an operation, with its plan and progress.",
    permission: "viewer",
    console: true,
    parameters: { id: z.string().max(64) },
    ...returns(operationSchema),
  },
  getKubeconfig: {
    method: "GET",
    path: "/v1/kubeconfigs/{kind}/{name}",
    summary: "Read a cluster's kubeconfig. Each read is logged with its caller.",
    permission: "kubeconfig reader",
    parameters: ref,
    ...returns(z.string()),
    replyType: "application/yaml",
  },
  listRevisions: {
    method: "GET",
    path: "/v1/resources/{kind}/{name}/revisions",
    summary: "List a resource's revisions, newest first.",
    permission: "viewer",
    parameters: ref,
    ...returns(pageOf(revisionSchema)),
  },
  getRevision: {
    method: "GET",
    path: "/v1/resources/{kind}/{name}/revisions/{number}",
    summary: "Read a revision, as a resource that can be submitted again.",
    permission: "viewer",
    parameters: { ...ref, number: z.string().transform(Number).pipe(z.int().min(1)) },
    ...returns(revisionDocumentSchema),
  },

  submitResource: {
    method: "PUT",
    path: "/v1/resources/{kind}/{name}",
    summary: "Submit a resource, as JSON or YAML. Honours If-Match and If-None-Match.",
    permission: "operator",
    parameters: { ...ref, dryRun, ...applyQuery, fingerprint },
    ...resourceBody,
    ...startsOperation,
  },
  deleteResource: {
    method: "DELETE",
    path: "/v1/resources/{kind}/{name}",
    summary: "Ask for a resource's deletion, which then needs approval. Honours If-Match.",
    permission: "operator",
    parameters: { ...ref, dryRun, orphan, ...deletionQuery, fingerprint },
    ...deletionBody,
    ...startsOperation,
  },
  previewResource: {
    method: "POST",
    path: "/v1/previews/{kind}/{name}",
    summary: "Preview a resource, without the right to submit it.",
    permission: "planner",
    parameters: { ...ref, ...applyQuery },
    ...resourceBody,
    ...startsOperation,
  },
  previewDeletion: {
    method: "POST",
    path: "/v1/previews/{kind}/{name}/deletion",
    summary: "Preview a resource's deletion, without the right to ask for it.",
    permission: "planner",
    parameters: { ...ref, ...deletionQuery },
    ...deletionBody,
    ...startsOperation,
  },
  probeResource: {
    method: "POST",
    path: "/v1/probes/{kind}/{name}",
    summary:
      "Preview the stored spec, which fails unless the service can read the resource, and it exists and is healthy.",
    permission: "planner",
    console: true,
    parameters: ref,
    ...startsOperation,
  },
  approveChange: {
    method: "POST",
    path: "/v1/approvals/{kind}/{name}",
    summary: "Approve destructive actions of one generation.",
    permission: "approver",
    console: true,
    parameters: ref,
    body: approvalRequestSchema,
    ...startsOperation,
  },
  checkResource: {
    method: "POST",
    path: "/v1/checks/{kind}/{name}",
    summary: "Do now whatever is due: resume, retry or check for drift.",
    permission: "operator",
    console: true,
    parameters: ref,
    ...startsOperation,
  },

  pauseResource: {
    method: "PUT",
    path: "/v1/pauses/{kind}/{name}",
    summary: "Stop every write to a resource. Submissions are still accepted, and wait.",
    permission: "operator",
    console: true,
    parameters: ref,
    body: pauseRequestSchema,
    status: 204,
  },
  resumeResource: {
    method: "DELETE",
    path: "/v1/pauses/{kind}/{name}",
    summary: "Lift a resource's pause.",
    permission: "operator",
    console: true,
    parameters: ref,
    status: 204,
  },
  pauseService: {
    method: "PUT",
    path: "/v1/pauses/all",
    summary: "Pause every resource, also those that are yet to be submitted.",
    permission: "operator",
    body: pauseRequestSchema,
    status: 204,
  },
  resumeService: {
    method: "DELETE",
    path: "/v1/pauses/all",
    summary: "Lift the service's pause. A resource's own stays.",
    permission: "operator",
    status: 204,
  },
  cancelOperation: {
    method: "POST",
    path: "/v1/cancellations/{kind}/{name}",
    summary: "Stop a resource's work between actions, or call off a change that waits.",
    permission: "operator",
    console: true,
    parameters: ref,
    body: cancelRequestSchema,
    ...startsOperation,
  },
  requestSweep: {
    method: "POST",
    path: "/v1/sweeps",
    summary: "Have the sweep check idle resources now. Each one's checkedAt or operationId then changes.",
    permission: "operator",
    body: sweepRequestSchema,
    status: 204,
  },

  listRollouts: {
    method: "GET",
    path: "/v1/rollouts",
    summary: "List rollouts.",
    permission: "viewer",
    parameters: { cursor },
    ...returns(pageOf(rolloutSchema)),
  },
  getRollout: {
    method: "GET",
    path: "/v1/rollouts/{id}",
    summary: "Get a rollout.",
    permission: "viewer",
    parameters: { id: rolloutIdSchema },
    ...returns(rolloutSchema),
  },
  listRolloutMembers: {
    method: "GET",
    path: "/v1/rollouts/{id}/members",
    summary: "List a rollout's members, with their waves and destructive actions.",
    permission: "viewer",
    parameters: { id: rolloutIdSchema },
    ...returns(pageOf(rolloutMemberSchema)),
  },
  submitRollout: {
    method: "POST",
    path: "/v1/rollouts",
    summary: "Apply what previews have shown, wave by wave.",
    permission: "operator",
    body: rolloutRequestSchema,
    ...changesRollout,
  },
  cancelRollout: {
    method: "POST",
    path: "/v1/rollouts/{id}/cancellation",
    summary: "Submit no more of a rollout's members.",
    permission: "operator",
    parameters: { id: rolloutIdSchema },
    ...changesRollout,
  },
  resumeRollout: {
    method: "POST",
    path: "/v1/rollouts/{id}/resumption",
    summary: "Carry on with a halted or cancelled rollout.",
    permission: "operator",
    parameters: { id: rolloutIdSchema },
    ...changesRollout,
  },
  // Not below /v1/rollouts, where the operator's wildcard would match it.
  approveRollout: {
    method: "POST",
    path: "/v1/rollout-approvals/{id}",
    summary: "Approve the destructive actions of a rollout's members.",
    permission: "approver",
    parameters: { id: rolloutIdSchema },
    ...changesRollout,
  },

  createBackup: {
    method: "POST",
    path: "/v1/tasks/backup/{kind}/{name}",
    summary: "Back a cluster up.",
    permission: "operator",
    parameters: ref,
    ...startsOperation,
  },
  restoreBackup: {
    method: "POST",
    path: "/v1/tasks/restore/{kind}/{name}",
    summary: "Build a cluster anew from a backup. Wiping its hosts needs approval. Honours If-Match.",
    permission: "operator",
    parameters: { ...ref, dryRun },
    body: restoreRequestSchema,
    ...startsOperation,
  },
  listBackups: {
    method: "GET",
    path: "/v1/backups/{kind}/{name}",
    summary: "List a cluster's backups, newest first. They outlive the cluster.",
    permission: "viewer",
    parameters: ref,
    ...returns(pageOf(backupSchema)),
  },
  deleteBackup: {
    method: "DELETE",
    path: "/v1/backups/{kind}/{name}/{id}",
    summary: "Delete a backup.",
    permission: "approver",
    parameters: { ...ref, id: backupIdSchema },
    status: 204,
  },

  listSecrets: {
    method: "GET",
    path: "/v1/secrets",
    summary: "List the names of secrets.",
    permission: "viewer",
    ...returns(pageOf(secretInfoSchema)),
  },
  setSecret: {
    method: "PUT",
    path: "/v1/secrets/{name}",
    summary: "Store a secret that specs can name with secretRef.",
    permission: "operator",
    parameters: { name: nameSchema },
    body: secretBodySchema,
    status: 204,
  },
  deleteSecret: {
    method: "DELETE",
    path: "/v1/secrets/{name}",
    summary: "Delete a secret.",
    permission: "operator",
    parameters: { name: nameSchema },
    status: 204,
  },
  listCredentials: {
    method: "GET",
    path: "/v1/credentials",
    summary: "List the names of provider credentials.",
    permission: "viewer",
    ...returns(pageOf(credentialInfoSchema)),
  },
  setCredential: {
    method: "PUT",
    path: "/v1/credentials/{provider}/{name}",
    summary: "Store a provider credential. One that replaces another must see the resources that depend on it.",
    permission: "operator",
    parameters: credential,
    body: secretBodySchema,
    status: 204,
  },
  deleteCredential: {
    method: "DELETE",
    path: "/v1/credentials/{provider}/{name}",
    summary: "Delete a provider credential.",
    permission: "operator",
    parameters: credential,
    status: 204,
  },
  requestUpload: {
    method: "POST",
    path: "/v1/uploads",
    summary: "Get a short-lived URL to upload a file to, unless the service has the file already.",
    permission: "operator",
    body: uploadRequestSchema,
    ...returns(uploadGrantSchema),
  },

  getServiceKey: {
    method: "POST",
    path: "/v1/ssh-key",
    summary: "Get the public half of the service's SSH key, which is made on first use.",
    permission: "operator",
    ...returns(serviceKeySchema),
  },
  rotateServiceKey: {
    method: "POST",
    path: "/v1/ssh-key/rotation",
    summary: "Make the next key unless there is one, and try it on every host that uses the service's key.",
    permission: "operator",
    ...returns(keyRotationSchema),
  },
  retireServiceKey: {
    method: "POST",
    path: "/v1/ssh-key/retirement",
    summary: "Retire the old key, if the trials show that every host accepts the next one.",
    permission: "operator",
    body: keyRetirementSchema,
    ...returns(serviceKeySchema),
  },
  acceptHostKey: {
    method: "POST",
    path: "/v1/host-keys",
    summary: "Accept a host's new SSH host key in place of the pinned one.",
    permission: "operator",
    body: hostKeyChangeSchema,
    status: 204,
  },

  // The query comes before the kind, so that an IAM policy can allow one query and not another.
  queryVersions: {
    method: "POST",
    path: "/v1/queries/versions/{kind}",
    summary: "List the versions that a provider offers, newest first.",
    permission: "planner",
    parameters: { kind },
    body: QUERIES.versions.input,
    ...returns(QUERIES.versions.output),
  },
  queryImport: {
    method: "POST",
    path: "/v1/queries/import/{kind}",
    summary: "Describe what exists at a provider, as resources that can be adopted.",
    permission: "planner",
    parameters: { kind },
    body: QUERIES.import.input,
    ...returns(QUERIES.import.output),
  },
  queryJoin: {
    method: "POST",
    path: "/v1/queries/join/{kind}",
    summary: "Get the script that joins a machine to a cluster's pool. It is a secret.",
    permission: "operator",
    parameters: { kind },
    body: QUERIES.join.input,
    ...returns(QUERIES.join.output),
  },

  getOpenApi: {
    method: "GET",
    path: "/v1/openapi.json",
    summary: "This document.",
    permission: "viewer",
    ...returns(z.looseObject({})),
  },
  mayView: permissionCheck("viewer"),
  mayPlan: permissionCheck("planner"),
  mayOperate: permissionCheck("operator"),
  mayApprove: permissionCheck("approver"),
  mayReadKubeconfigs: permissionCheck("kubeconfig reader"),
} as const satisfies Record<string, ApiRoute>;

export type Routes = typeof ROUTES;
export type RouteId = keyof Routes;

export const ROUTE_LIST = Object.entries(ROUTES).map(([id, route]): ApiRoute & { id: RouteId } => ({
  ...route,
  id: id as RouteId,
}));
