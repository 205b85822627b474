import { type CommonSpec, MARK_TAG, SET_BY_SERVER } from "../../../schemas/kinds/controlplane/fields.ts";
import { type IgnoredPath, isIgnored } from "../../../schemas/kinds/ignore.ts";
import { valueAt, withValueAt } from "../../../schemas/values/path.ts";
import type { Mark } from "../../engine/provider.ts";
import type { CplnObject } from "../../vendors/controlplane/client.ts";
import type { Difference } from "./compare.ts";

export const TERRAFORM_TAG = "cpln/managedByTerraform";
export const PROTECTED_TAG = "cpln/protected";
/** Tags that stay when a spec omits them, so that a repair never removes a protection that someone has set. */
const KEPT = [PROTECTED_TAG, TERRAFORM_TAG, "cpln/terraformProviderVersion", MARK_TAG];

export function markValue({ serviceId, resourceId }: Mark): string {
  return `${serviceId}:${resourceId}`;
}

export function markOn({ tags }: CplnObject): string | undefined {
  return tags[MARK_TAG]?.toString();
}

export function isProtected({ tags }: CplnObject): boolean {
  return String(tags[PROTECTED_TAG]) === "true";
}

export function userTags({ tags }: CplnObject): Record<string, unknown> {
  return Object.fromEntries(Object.entries(tags).filter(([key]) => !SET_BY_SERVER.test(key) && !KEPT.includes(key)));
}

/** The description and the tags. The server turns a boolean into text, and files do that to numbers. */
export function envelopeDifferences(
  live: CplnObject,
  { description, tags = {} }: CommonSpec,
  ignored?: IgnoredPath[],
): Difference[] {
  const keys = new Set([
    ...Object.keys(userTags(live)),
    ...Object.keys(tags).filter((key) => !SET_BY_SERVER.test(key)),
  ]);
  return [
    { path: ["description"], from: live.description || live.name, to: description?.trim() || live.name },
    ...[...keys].map((key) => ({ path: ["tags", key], from: valueAt(live.tags, [key]), to: valueAt(tags, [key]) })),
  ].filter(({ path, from, to }) => from?.toString() !== to?.toString() && !isIgnored(ignored, ...path));
}

/** Tags are merged, not replaced, so that those that a spec has no say in stay. */
export function envelopePatch(differences: Difference[]): object {
  return differences.reduce((patch, { path, to }) => withValueAt(patch, path, to ?? null), {});
}
