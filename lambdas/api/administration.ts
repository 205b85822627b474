import { type Mount, PREFIXES } from "../../schemas/api/route.ts";
import { SETTINGS } from "../../schemas/kinds/settings/kind.ts";
import { ForbiddenError } from "./problems.ts";
import type { RequestContext } from "./request.ts";

/** The Settings change only below the administrator's prefix, and nothing else does. */
export function guardSettings({ ports }: RequestContext, mount: Mount, input: Record<string, unknown>): void {
  const isSettings = input.kind === SETTINGS.kind;
  if (mount === "admin" && !isSettings) {
    throw new ForbiddenError(`Only the settings are below ${PREFIXES.admin}.`, `Send it below ${PREFIXES.plain}.`);
  }
  // An embedded service's one user is its administrator.
  const isAdministrator = mount === "admin" || (mount === "plain" && ports.mode !== "aws");
  if (isSettings && !isAdministrator && !input.dryRun) throw notAdministrator();
}

export function notAdministrator(): ForbiddenError {
  return new ForbiddenError(
    "Only an administrator may change the settings.",
    `Ask for the service's administrator managed policy. Without the CLI, send the request below ${PREFIXES.admin}.`,
  );
}
