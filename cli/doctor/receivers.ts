import type { ApiClient } from "../../client/api.ts";
import { ApiError } from "../../client/errors.ts";
import type { ReceiverView } from "../../schemas/api/notify-routes.ts";
import { count } from "../../schemas/values/words.ts";
import { receiverName } from "../render/receivers.ts";
import type { Finding } from "./findings.ts";

/** It sends nothing, and reports each receiver's last attempt. */
export async function checkReceivers(api: ApiClient): Promise<Finding[]> {
  try {
    return (await api.call("listReceivers")).items.map(receiverFinding);
  } catch (error) {
    // Not everyone who may view resources may see the service's own settings.
    if (error instanceof ApiError && [403, 404].includes(error.status)) return [];
    throw error;
  }
}

function receiverFinding(receiver: ReceiverView): Finding {
  const { routes, failure, deliveredAt, waitingMessages } = receiver;
  const finding = { check: "notifications", subject: receiverName(receiver) } as const;
  const waiting = waitingMessages > 0 ? ` It has ${count(waitingMessages, "message")} waiting.` : "";
  if (routes.length === 0)
    return { ...finding, status: "info", message: `Its incidents are being resolved.${waiting}` };
  if (failure) return { ...finding, status: "fault", ...failure, message: failure.message + waiting };
  if (deliveredAt) return { ...finding, status: "ok", message: `It has taken the last message.${waiting}` };
  const remedy = "Try it with: slipway notify test";
  return { ...finding, status: "info", message: `Nothing has been sent to it yet.${waiting}`, remedy };
}
