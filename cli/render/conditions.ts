import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import type { Condition } from "../../schemas/api/conditions.ts";
import { table } from "./table.ts";
import { dim, duration, green, oneLine, red, yellow } from "./text.ts";

const COLORS = { True: green, False: red, Unknown: yellow };

export function renderConditions(conditions: Condition[], now: number): string {
  return table(
    conditions.map(({ type, status, since, message }) => [
      oneLine(type),
      COLORS[status](status),
      dim(`for ${duration(Math.max(0, now - Date.parse(since)))}`),
      oneLine(message),
    ]),
  );
}

/** One word for all the conditions of health. Undefined for a kind that has none. */
export function renderHealth(conditions: Condition[] | undefined): string | undefined {
  const statuses = healthIn(conditions).map(({ status }) => status);
  if (statuses.includes("False")) return red("failing");
  if (statuses.includes("Unknown")) return yellow("unknown");
  return statuses.length > 0 ? green("ok") : undefined;
}

/** What is failing that the status's message does not say, as during the grace. */
export function unspokenTroubles({ conditions, message: said }: ResourceSummary["status"]): string[] {
  return healthIn(conditions).flatMap(({ status, message }) =>
    status === "False" && !said.includes(message) ? message : [],
  );
}

function healthIn(conditions: Condition[] = []): Condition[] {
  return conditions.filter(({ type }) => type !== "Synced");
}
