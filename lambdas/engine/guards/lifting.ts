import type { Action } from "../../../schemas/api/plan.ts";
import { KINDS } from "../../../schemas/kinds/registry.ts";
import type { Settings } from "../../../schemas/kinds/settings/kind.ts";
import type { Desired } from "../records.ts";
import { type Guards, guardsOn, type Subject } from "./select.ts";

const NONE: Guards = { rules: [], windows: [], approvals: [] };

/** Other labels, or forgetting a resource, would be a way round its guards. So that is an action to approve. */
export function liftingActions(settings: Settings, subject: Subject, { intent, labels }: Desired): Action[] {
  if (subject.applied === undefined || intent === "delete") return [];
  const before = subject.applied.metadata.labels;
  // A cluster's labels are its add-ons' too.
  const subjects = KINDS[subject.kind].isCluster ? [subject, { ...subject, kind: "AddOn" as const }] : [subject];
  const lifted = subjects.flatMap((each) =>
    liftedBetween(guardsOn(settings, each, before), intent === "orphan" ? NONE : guardsOn(settings, each, labels)),
  );
  if (lifted.length === 0) return [];
  const summary = `Free it from ${[...new Set(lifted)].join(", ")}`;
  return [{ key: "unguard", summary, risk: "destructive", changes: [] }];
}

function liftedBetween(before: Guards, after: Guards): string[] {
  const lost = <T>(from: T[], kept: T[]): T[] => from.filter((each) => !kept.includes(each));
  // Any one of a resource's windows will do, so a further one loosens them.
  const isLooser = after.windows.length === 0 || lost(after.windows, before.windows).length > 0;
  const scope = ({ where }: { where?: string | undefined }): string => `for ${where ?? "every resource"}`;
  return [
    ...lost(before.rules, after.rules).map(({ name }) => `the rule ${name}`),
    ...(isLooser ? before.windows : []).map((window) => `the window ${scope(window)}`),
    ...lost(before.approvals, after.approvals).map((demand) => `the approvals ${scope(demand)}`),
  ];
}
