import { isMarkTag, isSystemTag } from "../../../schemas/kinds/digitalocean/fields.ts";
import { SlipwayError } from "../../engine/errors.ts";
import type { Cluster } from "../../vendors/digitalocean/wire.ts";

/** Several marks are joined into one string, which then matches no resource. */
export function markOn({ tags }: Cluster): string | undefined {
  return tags.filter(isMarkTag).join(" ").toLowerCase() || undefined;
}

/** Terraform finds its pool by such a tag, so it stays, and a spec need not list it. */
export function isKeptTag(tag: string): boolean {
  return tag.toLowerCase().startsWith("terraform:");
}

/** The tags that a spec has a say in. */
export function userTags(tags: string[]): string[] {
  return tags.filter((tag) => !isSystemTag(tag) && !isMarkTag(tag) && !isKeptTag(tag));
}

/** A tag keeps the case of its first use in the account. */
export function areSameTags(live: string[], wanted: string[]): boolean {
  const fold = (tags: string[]): string => [...new Set(tags.map((tag) => tag.toLowerCase()))].sort().join();
  const present = [...userTags(live), ...live.filter((tag) => isKeptTag(tag) && wanted.includes(tag))];
  return fold(present) === fold(wanted);
}

/** For a PUT. An empty list may be ignored, and everything has the tag "k8s" anyway. */
export function tagsToSend(live: string[], wanted: string[]): string[] {
  const tags = [...new Set([...wanted, ...live.filter(isKeptTag)])];
  return tags.length > 0 ? tags : ["k8s"];
}

/** Every cluster has tags. A token without the scope sees none, and a write based on that would wipe them. */
export function withVisibleTags(cluster: Cluster): Cluster {
  if (cluster.tags.length > 0) return cluster;
  throw new SlipwayError("TagsHidden", `The token cannot see the tags of cluster ${cluster.name}.`, {
    remedy: "Give a token the tag:read scope, and store it with: slipway credential set digitalocean",
  });
}
