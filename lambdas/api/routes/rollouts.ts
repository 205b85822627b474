import { pageOf } from "../../../schemas/api/bodies.ts";
import {
  rolloutIdSchema,
  rolloutMemberSchema,
  rolloutRequestSchema,
  rolloutSchema,
} from "../../../schemas/api/rollouts.ts";
import { approveRollout, cancelRollout, existingRollout, resumeRollout } from "../../engine/rollouts/control.ts";
import type { RolloutRecord } from "../../engine/rollouts/records.ts";
import { submitRollout } from "../../engine/rollouts/submit.ts";
import { viewMembers, viewRollout } from "../../engine/rollouts/views.ts";
import { type Call, CURSOR_QUERY, jsonBody, type Route, valid } from "../route.ts";

const idParam = ({ http }: Call): string => valid(rolloutIdSchema, http.req.param("id"), "id");

async function named(call: Call): Promise<RolloutRecord> {
  return existingRollout(await call.ports.store.rollouts.get(idParam(call)));
}

function control(path: string, summary: string, change: typeof cancelRollout): Route {
  return {
    method: "post",
    path,
    summary,
    status: 202,
    reply: rolloutSchema,
    handle: async (call) => viewRollout(call.ports, await change(call.ports, idParam(call), call.caller)),
  };
}

export const rolloutRoutes: Route[] = [
  {
    method: "get",
    path: "/v1/rollouts",
    summary: "List rollouts.",
    query: CURSOR_QUERY,
    status: 200,
    reply: pageOf(rolloutSchema),
    async handle({ ports, http }) {
      const { items, next } = await ports.store.rollouts.list(http.req.query("cursor"));
      return { items: await Promise.all(items.map((rollout) => viewRollout(ports, rollout))), next };
    },
  },
  {
    method: "get",
    path: "/v1/rollouts/{id}",
    summary: "Get a rollout.",
    status: 200,
    reply: rolloutSchema,
    handle: async (call) => viewRollout(call.ports, await named(call)),
  },
  {
    method: "get",
    path: "/v1/rollouts/{id}/members",
    summary: "List a rollout's members, with their waves and destructive actions.",
    status: 200,
    reply: pageOf(rolloutMemberSchema),
    handle: async (call) => ({ items: await viewMembers(call.ports, await named(call)) }),
  },
  {
    method: "post",
    path: "/v1/rollouts",
    summary: "Apply what previews have shown, wave by wave.",
    body: rolloutRequestSchema,
    status: 202,
    reply: rolloutSchema,
    async handle(call) {
      const rollout = await submitRollout(call.ports, await jsonBody(call, rolloutRequestSchema), call.caller);
      call.http.header("Location", `/v1/rollouts/${rollout.id}`);
      return viewRollout(call.ports, rollout);
    },
  },
  control("/v1/rollouts/{id}/cancellation", "Submit no more of a rollout's members.", cancelRollout),
  control("/v1/rollouts/{id}/resumption", "Carry on with a halted or cancelled rollout.", resumeRollout),
  // Not below /v1/rollouts, where the operator's wildcard would match it.
  control("/v1/rollout-approvals/{id}", "Approve the destructive actions of a rollout's members.", approveRollout),
];
