import { cancelRequestSchema, pauseRequestSchema, sweepRequestSchema } from "../../../schemas/api/control.ts";
import { cancel } from "../../engine/requests/cancel.ts";
import { requestSweep } from "../../engine/requests/check.ts";
import { pause, resume } from "../../engine/requests/pause.ts";
import { jsonBody, type Route, refParam } from "../route.ts";
import { accepted, follow, normalRefs } from "../submissions.ts";

const pausing = { method: "put", body: pauseRequestSchema, status: 204 } as const;
const resuming = { method: "delete", status: 204 } as const;

export const controlRoutes: Route[] = [
  {
    ...pausing,
    path: "/v1/pauses/{kind}/{name}",
    summary: "Stop every write to a resource. Submissions are still accepted, and wait.",
    handle: async (call) => pause(call.ports, refParam(call), await jsonBody(call, pauseRequestSchema), call.caller),
  },
  {
    ...resuming,
    path: "/v1/pauses/{kind}/{name}",
    summary: "Lift a resource's pause.",
    handle: (call) => resume(call.ports, refParam(call), call.caller),
  },
  {
    ...pausing,
    path: "/v1/pauses/all",
    summary: "Pause every resource, also those that are yet to be submitted.",
    handle: async (call) => pause(call.ports, undefined, await jsonBody(call, pauseRequestSchema), call.caller),
  },
  {
    ...resuming,
    path: "/v1/pauses/all",
    summary: "Lift the service's pause. A resource's own stays.",
    handle: (call) => resume(call.ports, undefined, call.caller),
  },
  {
    ...accepted,
    method: "post",
    path: "/v1/cancellations/{kind}/{name}",
    summary: "Stop a resource's work between actions, or call off a change that waits.",
    body: cancelRequestSchema,
    async handle(call) {
      const request = await jsonBody(call, cancelRequestSchema);
      return follow(call, await cancel(call.ports, refParam(call), request, call.caller));
    },
  },
  {
    method: "post",
    path: "/v1/sweeps",
    summary: "Have the sweep check idle resources now. Each one's checkedAt or operationId then changes.",
    body: sweepRequestSchema,
    status: 204,
    async handle(call) {
      const { resources } = await jsonBody(call, sweepRequestSchema);
      await requestSweep(call.ports, normalRefs(resources), call.caller);
    },
  },
];
