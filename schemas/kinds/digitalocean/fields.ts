import * as z from "zod";
import { saying } from "../../values/check.ts";
import { matching } from "../fields.ts";

export const slug = (example: string): z.ZodString =>
  matching(/^[a-z0-9][a-z0-9.-]*$/, "is not a DigitalOcean slug", `Use a lower-case slug such as ${example}.`);

export const MARK_PREFIX = "slipway:";

/** DigitalOcean puts these on clusters and pools by itself. */
export function isSystemTag(tag: string): boolean {
  return /^k8s(:|$)/i.test(tag);
}

export function isMarkTag(tag: string): boolean {
  return tag.toLowerCase().startsWith(MARK_PREFIX);
}

export const tagsSchema = z.array(
  matching(
    /^[\w:-]{1,255}$/,
    "is not a valid tag",
    "Use up to 255 letters, digits, colons, hyphens and underscores.",
  ).refine(
    (tag) => !isSystemTag(tag) && !isMarkTag(tag),
    saying("is a tag that DigitalOcean or Slipway sets", "Remove it."),
  ),
);
