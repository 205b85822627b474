import type { Access } from "../../schemas/api/access.ts";
import { hint } from "./hints.ts";
import { headings, table } from "./table.ts";
import { duration, lines, MARKS, outcome, printable, time } from "./text.ts";

const IRREVOCABLE = {
  vendor: "a credential from the provider",
  "break-glass": "the stored admin credential",
} as const;

export function renderAccess(items: Access[], now: number): string {
  if (items.length === 0) return "No one holds a credential.";
  const rows = printable(items).map(({ cluster, person, role, namespace = "", via, state, expiresAt }) => [
    cluster,
    person,
    role,
    namespace,
    duration(Date.parse(expiresAt) - now),
    via === "token" ? state : `Slipway cannot revoke ${IRREVOCABLE[via]}`,
  ]);
  return table([headings("cluster", "person", "role", "namespace", "expires in", "state"), ...rows]);
}

export function renderRevocation(items: Access[], person: string | undefined): string {
  if (items.length === 0) {
    const who = person === undefined ? "No one" : `No one named ${printable(person)}`;
    return `${who} holds a credential. To see who does: ${hint("access list")}`;
  }
  return lines(
    ...printable(items).map(renderOutcome),
    items.some(({ state }) => state === "Revoking") &&
      `The sweep will finish what is left. To follow that: ${hint("access list")}`,
    "Whoever may still use the service can get a new token, so remove a leaver's access to it first.",
  );
}

function renderOutcome({ cluster, person, role, namespace, via, state, expiresAt, problem }: Access): string {
  const until = `works until ${time(expiresAt)}`;
  if (via !== "token") {
    return outcome(
      MARKS.failed,
      cluster,
      `${person} has ${IRREVOCABLE[via]}, which Slipway cannot revoke. It ${until}.`,
    );
  }
  const whose = `${person} (${namespace ? `${role} in ${namespace}` : role})`;
  if (state === "Revoked") return outcome(MARKS.done, cluster, `Revoked ${whose}.`);
  const why = problem ?? "The cluster has not been reached in the time that a request has.";
  return outcome(MARKS.attention, cluster, `The token of ${whose} is not revoked yet, and ${until}.`, why);
}
