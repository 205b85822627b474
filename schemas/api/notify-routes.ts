import * as z from "zod";
import { RECEIVER_TYPES } from "../kinds/settings/notify.ts";
import { failureSchema } from "./problem.ts";
import { route } from "./route.ts";

const testResultSchema = z.object({
  to: z.enum(RECEIVER_TYPES),
  /** The positions in the settings' `notify` that name it. A removed receiver has none. */
  routes: z.array(z.number()),
  /** Why the last attempt failed, if it did. */
  failure: failureSchema.optional(),
});
export type TestResult = z.infer<typeof testResultSchema>;

const receiverSchema = testResultSchema.extend({
  openIncidents: z.number(),
  waitingMessages: z.number(),
  deliveredAt: z.string().optional(),
  failingSince: z.string().optional(),
  /** What verifies a webhook that has no `signingKey`. Neither is secret. */
  signature: z.object({ endpointId: z.string(), publicKey: z.string() }).optional(),
});
export type ReceiverView = z.infer<typeof receiverSchema>;

export const NOTIFY_ROUTES = {
  listReceivers: route("GET", "/v1/notifications/receivers", "viewer", {
    summary: "List the receivers of notifications, with the state of their deliveries.",
    status: 200,
    reply: z.object({ items: z.array(receiverSchema) }),
  }),
  testReceivers: route("POST", "/v1/notifications/tests", "operator", {
    summary: "Send a test message to each receiver, and wait for the results.",
    status: 200,
    reply: z.object({ items: z.array(testResultSchema) }),
  }),
} as const;
