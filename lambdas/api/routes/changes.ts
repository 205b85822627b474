import type { Operation } from "../../../schemas/api/bodies.ts";
import { IN_BODY } from "../../../schemas/api/parameters.ts";
import type { CheckedInput } from "../../../schemas/api/route.ts";
import { ROUTES, type Routes } from "../../../schemas/api/routes.ts";
import { InvalidInputError } from "../../engine/errors.ts";
import { requestCheck, requestSweep } from "../../engine/requests/check.ts";
import { approve, cancel, pause, resume } from "../../engine/requests/control.ts";
import { submitDeletion, submitProbe, submitResource } from "../../engine/requests/submit.ts";
import { refuseNewSecretRecipients } from "../../engine/requests/validate.ts";
import { releaseHolds, requestScale } from "../../engine/scaling/requests.ts";
import { reasonOf } from "../reason.ts";
import { bodyBytes, type Handlers, jsonBody, type RequestContext } from "../request.ts";
import { accepted, normalRefs, parseResource, toSubmission } from "../submissions.ts";

export const changeHandlers = {
  async submitResource(context, input) {
    const resource = parseResource(await bodyBytes(context.http), input);
    return accepted(context, (await submitResource(context.ports, resource, toSubmission(context, input))).id);
  },

  async previewResource(context, input) {
    const resource = parseResource(await bodyBytes(context.http), input);
    await refuseNewSecretRecipients(context.ports, resource);
    const submission = toSubmission(context, { ...input, dryRun: true });
    return accepted(context, (await submitResource(context.ports, resource, submission)).id);
  },

  deleteResource,
  previewDeletion: (context, input) => deleteResource(context, { ...input, dryRun: true }),

  probeResource: async (context, ref) => accepted(context, (await submitProbe(context.ports, ref, context.caller)).id),
  checkResource: async (context, ref) => accepted(context, await requestCheck(context.ports, ref, context.caller)),
  approveChange: async (context, { body, ...ref }) =>
    accepted(context, (await approve(context.ports, ref, body, context.caller, reasonOf(context.http))).id),
  cancelOperation: async (context, { body, ...ref }) =>
    accepted(context, await cancel(context.ports, ref, body, context.caller)),

  scalePools: async (context, { body, ...ref }) =>
    accepted(context, (await requestScale(context.ports, ref, body, context.caller, reasonOf(context.http))).id),
  releaseHolds: ({ ports, caller }, { pools, ...ref }) => releaseHolds(ports, ref, pools, caller),

  pauseResource: ({ ports, caller }, { body, ...ref }) => pause(ports, ref, body, caller),
  resumeResource: ({ ports, caller }, ref) => resume(ports, ref, caller),
  pauseService: ({ ports, caller }, { body }) => pause(ports, undefined, body, caller),
  resumeService: ({ ports, caller }) => resume(ports, undefined, caller),
  requestSweep: ({ ports, caller }, { body }) => requestSweep(ports, normalRefs(body.resources), caller),
} satisfies Partial<Handlers>;

async function deleteResource(
  context: RequestContext,
  input: CheckedInput<Routes["deleteResource"]>,
): Promise<Operation> {
  const { kind, name, orphan } = input;
  if (input.with?.includes(IN_BODY) && input.with.length > 1) {
    const remedy = "Name every resource in the query, or every one in the body.";
    throw new InvalidInputError([{ field: "with", message: `has "${IN_BODY}" among resources`, remedy }]);
  }
  const users = input.with?.includes(IN_BODY) ? await jsonBody(context.http, ROUTES.deleteResource.body) : input.with;
  const submission = toSubmission(context, { ...input, with: users });
  const operation = await submitDeletion(context.ports, { kind, name }, orphan ? "orphan" : "delete", submission);
  return accepted(context, operation.id);
}
