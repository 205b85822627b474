import { InvalidInputError } from "../errors.ts";

/** Refuses those fields of a query that are set, and are for another provider. */
export function refuseFields(fields: Record<string, unknown>, provider: string): void {
  const given = Object.keys(fields).filter((field) => fields[field] !== undefined);
  const problems = given.map((field) => ({ field, message: `means nothing to ${provider}`, remedy: "Remove it." }));
  if (problems.length > 0) throw new InvalidInputError(problems);
}
