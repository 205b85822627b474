import { ApiRefusal } from "../reply.ts";
import { invalidAt } from "./errors.ts";
import { type CplnWorld, requirePermission } from "./state.ts";
import { isFields, selfLink, type WireObject } from "./wire.ts";

const LINK_FIELD = /Links?$|^(location|credentials|secrets|ipSet)$/;
const PULL_SECRET_TYPES: unknown[] = ["docker", "ecr", "gcp"];

interface Link {
  /** Dotted, without the positions in lists. */
  path: string;
  target: string;
}

function linksIn(value: unknown, path = ["spec"]): Link[] {
  if (Array.isArray(value)) return value.flatMap((item) => linksIn(item, path));
  if (isFields(value)) return Object.entries(value).flatMap(([key, item]) => linksIn(item, [...path, key]));
  const isLink = typeof value === "string" && value.startsWith("/org/") && LINK_FIELD.test(path.at(-1) ?? "");
  return isLink ? [{ path: path.join("."), target: value }] : [];
}

/** Checks the links that `spec` has and `before` lacks. */
export function checkNewLinks(world: CplnWorld, spec: unknown, before: unknown): void {
  const { org, settings } = world;
  const known = linksIn(before);
  const objects = org.stored.flatMap(({ object, children }) => [object, ...children]);
  for (const { path, target } of linksIn(spec)) {
    if (known.some((link) => link.path === path && link.target === target)) continue;
    const kind = target.split("/").at(-2);
    if (kind === "secret") requirePermission(world, "secret", "use");

    const found = objects.find((object) => selfLink(object) === target);
    // IP sets are not simulated, so any of them exists.
    const isAssumed = kind === "ipset" || (settings.assumePrerequisites && kind !== "secret" && kind !== "location");
    if (!found && !isAssumed && settings.quirks.linkTargetsMustExist) {
      throw invalidAt(path, `links to ${target}, which does not exist`);
    }
    if (found && path === "spec.pullSecretLinks" && !PULL_SECRET_TYPES.includes(found.type)) {
      throw invalidAt(path, `links to ${target}, whose type is not one of [${PULL_SECRET_TYPES.join(", ")}]`);
    }
  }
}

/** The server notices late that an object's links have gone. */
export function holdLinks({ org, settings }: CplnWorld, object: WireObject, from: number): void {
  for (const { target } of linksIn(object.spec)) {
    org.heldUntil[target] = Math.max(org.heldUntil[target] ?? 0, from + settings.durations.releaseLinks * 1000);
  }
}

export function requireUnlinked({ org, now }: CplnWorld, object: WireObject): void {
  const link = selfLink(object);
  const users = org.stored
    .filter((other) => linksIn(other.object.spec).some(({ target }) => target === link))
    .map((other) => selfLink(other.object));
  if (users.length > 0) throw new ApiRefusal(409, `${link} is in use by ${users.join(", ")}`);
  if ((org.heldUntil[link] ?? 0) > now) throw new ApiRefusal(409, `${link} is still in use`);
}
