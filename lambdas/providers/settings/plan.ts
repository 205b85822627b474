import type { Risk } from "../../../schemas/api/plan.ts";
import { demandsOnSettings } from "../../../schemas/kinds/settings/approvals.ts";
import type { Settings } from "../../../schemas/kinds/settings/kind.ts";
import { changedFields, isSame } from "../../../schemas/values/diff.ts";
import { canonicalJson, sha256 } from "../../engine/ids.ts";
import type { PlannedAction } from "../../engine/provider.ts";
import { actionsWithin } from "../../engine/toolkit/draft.ts";

/** Every action puts the whole spec in force, so that no mixture of two ever is. */
export interface SettingsInput {
  spec: Settings | undefined;
}

interface Difference {
  before: Settings;
  after: Settings;
  /** An entry has gone, or has changed. */
  hasLost: boolean;
  hasGained: boolean;
}

const action = actionsWithin<SettingsInput>(60);
const liftsIf = (isLifting: boolean): Risk => (isLifting ? "destructive" : "safe");
const needsTwo = (settings: Settings): boolean => demandsOnSettings(settings).some(({ secondPerson }) => secondPerson);

/** Lifting a guard needs approval. */
const SECTIONS: Record<keyof Settings, { title: string; risk(difference: Difference): Risk }> = {
  rules: { title: "rules", risk: ({ hasLost }) => liftsIf(hasLost) },
  // A further window gives the resources that had one more time.
  windows: { title: "windows", risk: ({ before }) => liftsIf(Boolean(before.windows?.length)) },
  // Two people have to show that they exist before the settings come to need them.
  approvals: {
    title: "approvals",
    risk: ({ before, after, hasLost }) => liftsIf(hasLost || (needsTwo(after) && !needsTwo(before))),
  },
  personalRoles: {
    title: "roles that name a person",
    risk: ({ before }) => liftsIf(Boolean(before.approvals?.length)),
  },
  pipelineRoles: {
    title: "roles of pipelines",
    risk: ({ before, hasGained }) => liftsIf(hasGained && Boolean(before.approvals?.length)),
  },
  notify: { title: "notifications", risk: ({ hasLost }) => (hasLost ? "disruptive" : "safe") },
  teams: { title: "teams", risk: () => "disruptive" },
};

export function planSettings(
  inForce: Settings | undefined,
  spec: Settings | undefined,
): PlannedAction<SettingsInput>[] {
  if (isSame(inForce, spec)) return [];
  const [before = {}, after = {}] = [inForce, spec];
  const version = sha256(canonicalJson(after)).slice(0, 16);
  const actions = (Object.keys(SECTIONS) as (keyof Settings)[]).flatMap((field) => {
    const [from, to]: unknown[][] = [before[field] ?? [], after[field] ?? []];
    if (isSame(from, to)) return [];
    const lacksSome = (some: unknown[] = [], all: unknown[] = []): boolean =>
      all.some((entry) => !some.some((other) => isSame(entry, other)));
    const { title, risk } = SECTIONS[field];
    const summary = `${to?.length ? (from?.length ? "Change" : "Set") : "Remove"} the ${title}`;
    const difference = { before, after, hasLost: lacksSome(to, from), hasGained: lacksSome(from, to) };
    const changes = changedFields({ field, from: before[field], to: after[field] });
    return action(`${field}:${version}`, summary, { spec }, risk(difference), changes);
  });
  return actions.length > 0
    ? actions
    : [action(`store:${version}`, `${spec ? "Store" : "Remove"} the settings`, { spec })];
}
