import { type Action, needsSecondPerson, RISKS } from "../../../schemas/api/plan.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { type ApprovalDemand, demandsOnSettings } from "../../../schemas/kinds/settings/approvals.ts";
import { SETTINGS, type Settings } from "../../../schemas/kinds/settings/kind.ts";
import { ConflictError } from "../errors.ts";
import type { Ports } from "../ports.ts";
import { readSettings } from "../settings.ts";
import { hasRoleIn, personOf, WHO_COUNTS, whyNoSecondPerson } from "./people.ts";

/** Marks the action with whose approval is demanded for it, if anyone's is. */
export function withDemands<A extends Action>(action: A, demands: ApprovalDemand[]): A {
  const met = demands.filter(({ from }) => RISKS.indexOf(action.risk) >= RISKS.indexOf(from));
  if (met.length === 0 || action.approval === "standing") return action;
  return { ...action, approval: met.some(({ secondPerson }) => secondPerson) ? "secondPerson" : "anyone" };
}

export async function requireSecondPerson(
  ports: Ports,
  actions: Action[],
  approver: string,
  submitters: string[] | undefined,
): Promise<void> {
  const why = needsSecondPerson(actions) && whyNoSecondPerson(approver, submitters, await readSettings(ports));
  if (why) throw new ConflictError("SecondPersonNeeded", `This needs a second person. ${why.message}`, why);
}

/**
 * Settings that demand a second person for their own changes need one before they come into force, which shows that two
 * administrators exist. This refuses those for which there could never be a first.
 */
export async function refuseLockOut(ports: Ports, { kind, spec }: Resource, submitter: string): Promise<void> {
  if (kind !== SETTINGS.kind) return;
  const settings = spec as Settings;
  if (!demandsOnSettings(settings).some(({ secondPerson }) => secondPerson)) return;
  const isKnown = (roles: Settings): boolean =>
    personOf(submitter, roles) !== undefined || hasRoleIn(roles.pipelineRoles, submitter);
  if (isKnown(settings) && isKnown(await readSettings(ports))) return;
  const message = `These settings could lock every administrator out: a change to them would need two people, and ${submitter} does not say which person you are.`;
  const remedy = `Give each approval with secondPerson a where, or apply them as a person. ${WHO_COUNTS} A role counts once it has been applied.`;
  throw new ConflictError("LockOut", message, { remedy });
}
