import { listReceivers, requestTest } from "../../engine/notifications/requests.ts";
import type { Handlers } from "../request.ts";

export const notifyHandlers = {
  listReceivers: async ({ ports }) => ({ items: await listReceivers(ports) }),
  testReceivers: async ({ ports, caller }) => ({ items: await requestTest(ports, caller) }),
} satisfies Partial<Handlers>;
