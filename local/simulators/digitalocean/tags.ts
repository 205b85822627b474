import { type Caller, requireScope } from "./accounts.ts";
import type { DoQuirks } from "./options.ts";

/** A tag is created by its first use in the account, and keeps the case that it had then. */
export function registerTag({ team, grant }: Caller, name: string): string {
  const known = team.tags.find((tag) => tag.toLowerCase() === name.toLowerCase());
  if (known) return known;
  requireScope(grant, "tag:create");
  team.tags.push(name);
  return name;
}

/** The tags of a cluster or pool after a request. System tags are added on reading, so they are never stored. */
export function nextTags(caller: Caller, current: string[], sent: string[] | null | undefined): string[] {
  if (isKept(caller.settings.quirks, "emptyTags", sent)) return current;
  const userTags = (sent ?? []).filter((tag) => !/^k8s(:|$)/i.test(tag));
  return [...new Set(userTags.map((tag) => registerTag(caller, tag)))];
}

export function nextLabels(
  quirks: DoQuirks,
  current: Record<string, string> | null,
  sent: Record<string, string> | null | undefined,
): Record<string, string> | null {
  if (isKept(quirks, "emptyLabels", sent)) return current;
  return sent && Object.keys(sent).length > 0 ? sent : null;
}

function isKept(quirks: DoQuirks, whenEmpty: "emptyTags" | "emptyLabels", sent: object | null | undefined): boolean {
  if (!sent) return quirks.omittedTagsAndLabels === "kept";
  return Object.keys(sent).length === 0 && quirks[whenEmpty] === "ignored";
}
