import { findKind, KINDS, type Kind, parseRef } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { type ApprovalDemand, demandsOnSettings } from "../../../schemas/kinds/settings/approvals.ts";
import { selects } from "../../../schemas/kinds/settings/fields.ts";
import { SETTINGS, type Settings } from "../../../schemas/kinds/settings/kind.ts";
import type { Rule } from "../../../schemas/kinds/settings/rules.ts";
import { OWN_WINDOW, type Schedule, type Window } from "../../../schemas/kinds/settings/windows.ts";
import type { Store } from "../ports.ts";
import type { Desired, ResourceRecord } from "../records.ts";

// Which of the settings' rules, windows and approvals bind a resource.

type Labels = Record<string, string>;

export interface Guards {
  rules: Rule[];
  windows: Window[];
  approvals: ApprovalDemand[];
}

/** A resource, as far as selectors go. */
export interface Subject {
  kind: Kind;
  /** The spec in force, and its labels. New labels count once they are applied, since they may need approval. */
  applied: Resource | undefined;
  /** They win over an add-on's own, so that it cannot step out of its cluster's guards. */
  clusterLabels: Labels;
  /** Its own maintenance window, or its cluster's. */
  ownWindow: Schedule | undefined;
}

export function hasGuards({ rules = [], windows = [], approvals = [] }: Settings): boolean {
  return rules.length + windows.length + approvals.length > 0;
}

export async function readSubject(
  store: Store,
  kind: Kind,
  { relations }: Desired,
  stored: ResourceRecord | undefined,
): Promise<Subject> {
  const within = parseRef(relations?.within ?? "");
  const cluster = within && (await store.resources.get(within));
  const clusterLabels = cluster && ((await inForce(store, cluster))?.metadata.labels ?? cluster.desired.labels);
  const owner = cluster ?? stored;
  return {
    kind,
    applied: stored && (await inForce(store, stored)),
    clusterLabels: clusterLabels ?? {},
    ownWindow: owner && KINDS[owner.kind].ownWindow?.(owner.outputs),
  };
}

async function inForce({ documents }: Store, { applied }: ResourceRecord): Promise<Resource | undefined> {
  return applied && (await documents.get<Resource>(applied.revision));
}

export function guardsOn(settings: Settings, { kind, clusterLabels, ownWindow }: Subject, own: Labels): Guards {
  // No rule and no window binds the settings, so that they can always be corrected.
  if (kind === SETTINGS.kind) return { rules: [], windows: [], approvals: demandsOnSettings(settings) };
  const { rules = [], windows = [], approvals = [] } = settings;
  const binds = (entry: { where?: string | undefined }): boolean => selects(entry, { ...own, ...clusterLabels });
  return {
    rules: rules.filter((rule) => binds(rule) && (rule.kind === undefined || findKind(rule.kind) === kind)),
    windows: windows.filter((window) => binds(window) && (window.opens !== OWN_WINDOW || ownWindow)),
    approvals: approvals.filter(binds),
  };
}
