import type { ReceiverView, TestResult } from "../../schemas/api/notify-routes.ts";
import { renderFailure } from "./failure.ts";
import { headings, table } from "./table.ts";
import { duration, lines, MARKS, outcome, printable } from "./text.ts";

const NO_ROUTES = "There are no routes. Add one under spec.notify in a Settings file, and apply that.";

/** `notify[0] (slack)` */
export function receiverName({ to, routes }: TestResult): string {
  return `${routes.length > 0 ? `notify[${routes.join(", ")}]` : "removed route"} (${to})`;
}

export function renderTests(results: TestResult[]): string {
  if (results.length === 0) return NO_ROUTES;
  return lines(
    ...printable(results).map((result) =>
      result.failure
        ? renderFailure(result.failure, receiverName(result))
        : outcome(MARKS.done, receiverName(result), "It has taken the test message."),
    ),
  );
}

export function renderReceivers(receivers: ReceiverView[], now: number): string {
  if (receivers.length === 0) return NO_ROUTES;
  const items = printable(receivers);
  const rows = items.map((each) => [
    receiverName(each),
    each.failure ? "Failing" : each.deliveredAt ? "Working" : "Not tried",
    String(each.openIncidents),
    String(each.waitingMessages),
    each.deliveredAt ? `${duration(now - Date.parse(each.deliveredAt))} ago` : "",
  ]);
  const notes = items.flatMap(({ failure, signature, ...each }) => [
    failure && renderFailure(failure, receiverName(each)),
    signature &&
      `Verify ${receiverName(each)} with the endpoint ID ${signature.endpointId} and the key ${signature.publicKey}`,
  ]);
  const list = table([headings("receiver", "state", "open incidents", "waiting", "last delivery"), ...rows]);
  return [list, lines(...notes)].filter(Boolean).join("\n\n");
}
