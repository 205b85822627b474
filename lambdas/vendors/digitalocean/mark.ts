import { MARK_PREFIX } from "../../../schemas/kinds/digitalocean/fields.ts";
import type { Mark } from "../../engine/provider.ts";

export function markTag({ serviceId, resourceId }: Mark): string {
  return `${MARK_PREFIX}${serviceId}:${resourceId}`;
}
