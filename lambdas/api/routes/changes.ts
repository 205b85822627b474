import * as z from "zod";
import { approvalRequestSchema, type Operation } from "../../../schemas/api/bodies.ts";
import { KIND_NAMES } from "../../../schemas/kinds/registry.ts";
import { refSchema, resourceSchemaOf } from "../../../schemas/kinds/resource.ts";
import { approve } from "../../engine/requests/approve.ts";
import { requestCheck } from "../../engine/requests/check.ts";
import { submitDeletion, submitProbe, submitResource } from "../../engine/requests/submit.ts";
import { refuseNewSecretRecipients } from "../../engine/requests/validate.ts";
import { type Call, jsonBody, type Route, refParam } from "../route.ts";
import { accepted, DRY_RUN, follow, resourceBody, submissionOf, switchOf } from "../submissions.ts";

const anyResource = z.lazy(() => z.union(KIND_NAMES.map(resourceSchemaOf)));
const CLAIM = { claim: "`adopt` takes on what exists without an ownership mark, and `take-over` what has another's." };
const JOIN_SET = { set: "Makes it a member of this set. Without one, it stays in the set that it is in." };
const FINGERPRINT = { fingerprint: "A preview's. The change then does what that showed, or fails." };
const OVERRIDE = { overrideRollout: "The rollouts to go ahead of, with commas between." };
const ALONG = {
  with: "Resources that it needs and that are about to be applied too. A preview does not warn of those.",
};
const DELETION = {
  ...OVERRIDE,
  with: "Resources that use it and are about to be deleted too, or to stop, with commas between. It waits for them. `body` says that they are in the body, as a JSON list.",
  set: "Prunes it from this set: refuses unless it is a member, and waits for the set's open changes to succeed.",
};

async function requestDeletion(call: Call, intent: "delete" | "orphan", preview: boolean): Promise<Operation> {
  const listed = call.http.req.query("with") === "body" ? await jsonBody(call, z.array(refSchema)) : undefined;
  const submission = submissionOf(call, preview, listed);
  return follow(call, (await submitDeletion(call.ports, refParam(call), intent, submission)).id);
}

// Each permission has a path prefix of its own, because a wildcard in an IAM policy also matches slashes.
export const changeRoutes: Route[] = [
  {
    ...accepted,
    method: "put",
    path: "/v1/resources/{kind}/{name}",
    summary: "Submit a resource, as JSON or YAML. Honours If-Match and If-None-Match.",
    query: { ...DRY_RUN, ...CLAIM, ...JOIN_SET, ...OVERRIDE, ...ALONG, ...FINGERPRINT },
    body: anyResource,
    async handle(call) {
      const submission = submissionOf(call, switchOf(call, "dryRun"));
      return follow(call, (await submitResource(call.ports, await resourceBody(call), submission)).id);
    },
  },
  {
    ...accepted,
    method: "delete",
    path: "/v1/resources/{kind}/{name}",
    summary: "Ask for a resource's deletion, which then needs approval. Honours If-Match.",
    query: {
      ...DRY_RUN,
      orphan: "`true` forgets the resource, and only takes the ownership mark off it.",
      ...DELETION,
      ...FINGERPRINT,
    },
    handle: (call) => requestDeletion(call, switchOf(call, "orphan") ? "orphan" : "delete", switchOf(call, "dryRun")),
  },
  {
    ...accepted,
    method: "post",
    path: "/v1/previews/{kind}/{name}",
    summary: "Preview a resource, without the right to submit it.",
    query: { ...CLAIM, ...JOIN_SET, ...OVERRIDE, ...ALONG },
    body: anyResource,
    async handle(call) {
      const resource = await resourceBody(call);
      await refuseNewSecretRecipients(call.ports, resource);
      return follow(call, (await submitResource(call.ports, resource, submissionOf(call, true))).id);
    },
  },
  {
    ...accepted,
    method: "post",
    path: "/v1/previews/{kind}/{name}/deletion",
    summary: "Preview a resource's deletion, without the right to ask for it.",
    query: DELETION,
    handle: (call) => requestDeletion(call, "delete", true),
  },
  {
    ...accepted,
    method: "post",
    path: "/v1/probes/{kind}/{name}",
    summary:
      "Preview the stored spec, which fails unless the service can read the resource, and it exists and is healthy.",
    handle: async (call) => follow(call, (await submitProbe(call.ports, refParam(call), call.caller)).id),
  },
  {
    ...accepted,
    method: "post",
    path: "/v1/approvals/{kind}/{name}",
    summary: "Approve destructive actions of one generation.",
    body: approvalRequestSchema,
    async handle(call) {
      const request = await jsonBody(call, approvalRequestSchema);
      return follow(call, (await approve(call.ports, refParam(call), request, call.caller)).id);
    },
  },
  {
    ...accepted,
    method: "post",
    path: "/v1/checks/{kind}/{name}",
    summary: "Do now whatever is due: resume, retry or check for drift.",
    handle: async (call) => follow(call, await requestCheck(call.ports, refParam(call), call.caller)),
  },
];
