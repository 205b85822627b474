import type { Role } from "../../../schemas/api/access.ts";
import { randomId } from "../ids.ts";

/** As long as the name of a user, a role or a session in IAM may be. */
const LONGEST_PART = 64;

/** The name at the end of an ARN, and then that of the role that it has assumed. A local user has only a name. */
function namesIn(person: string): string[] {
  const parts = person.replace(/^arn:([^:]*:){4}/, "").split("/");
  return parts[0] === "assumed-role" ? parts.slice(-2).reverse() : parts.slice(-1);
}

/** `alice-example-com.developers.view.1f0c9a7be2d4`. The random part keeps people with similar names apart. */
export function newIdentityName(person: string, role: Role): string {
  const label = (name: string): string =>
    name
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .slice(0, LONGEST_PART)
      .replace(/^-|-$/g, "");
  return [...namesIn(person).map(label), role, randomId(6)].filter(Boolean).join(".");
}

/** `text` is a whole ARN, or the name at its end. IAM's names do not differ by case alone. */
export function isNamedBy(person: string, text: string): boolean {
  return [person, namesIn(person)[0]].some((name) => name?.toLowerCase() === text.toLowerCase());
}
