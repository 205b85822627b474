import { keyRetirementSchema, keyRotationSchema, serviceKeySchema } from "../../../schemas/api/bodies.ts";
import { hostKeyChangeSchema } from "../../../schemas/api/host-keys.ts";
import { viewOperation } from "../../engine/requests/views.ts";
import { retireServiceKey, rotateServiceKey, serviceKey } from "../../providers/k0s/service/service-key.ts";
import { acceptHostKey } from "../../providers/k0s/service/ssh-access.ts";
import { jsonBody, type Route } from "../route.ts";

/** The keys by which the service and its hosts know each other. No route gives out a private one. */
export const sshRoutes: Route[] = [
  {
    method: "post",
    path: "/v1/ssh-key",
    summary: "Get the public half of the service's SSH key, which is made on first use.",
    status: 200,
    reply: serviceKeySchema,
    handle: ({ ports }) => serviceKey(ports),
  },
  {
    method: "post",
    path: "/v1/ssh-key/rotation",
    summary: "Make the next key unless there is one, and try it on every host that uses the service's key.",
    status: 200,
    reply: keyRotationSchema,
    async handle({ ports, caller }) {
      const { trials, ...keys } = await rotateServiceKey(ports, caller);
      return { ...keys, trials: await Promise.all(trials.map((id) => viewOperation(ports, id))) };
    },
  },
  {
    method: "post",
    path: "/v1/ssh-key/retirement",
    summary: "Retire the old key, if the trials show that every host accepts the next one.",
    body: keyRetirementSchema,
    status: 200,
    reply: serviceKeySchema,
    handle: async (call) =>
      retireServiceKey(call.ports, (await jsonBody(call, keyRetirementSchema)).trials, call.caller),
  },
  {
    method: "post",
    path: "/v1/host-keys",
    summary: "Accept a host's new SSH host key in place of the pinned one.",
    body: hostKeyChangeSchema,
    status: 204,
    handle: async (call) => acceptHostKey(call.ports, await jsonBody(call, hostKeyChangeSchema), call.caller),
  },
];
