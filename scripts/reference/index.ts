import { apiPages } from "./api.ts";
import { cliPages } from "./cli.ts";
import { kindPages } from "./kinds.ts";

/** The pages that are generated from definitions, by their paths. */
export function referencePages(): Record<string, string> {
  return { ...apiPages(), ...cliPages(), ...kindPages() };
}
