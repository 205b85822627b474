import type { Problem } from "../../../../schemas/api/problem.ts";
import type { ListedHost } from "../observe.ts";

export type Refusal = [applies: boolean, message: string, remedy: string];

export function problemsOf({ record }: ListedHost, refusals: Refusal[]): Problem[] {
  return refusals.filter(([applies]) => applies).map(([, message, remedy]) => ({ host: record.id, message, remedy }));
}
