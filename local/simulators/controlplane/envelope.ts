import { randomUUID } from "node:crypto";
import type { WireObject } from "./wire.ts";

/** A new object with nothing but what every kind has. `parent` is the link of its org or its GVC. */
export function envelope(parent: string, kind: string, name: string, now: number): WireObject {
  const created = new Date(now).toISOString();
  const links = [{ rel: "self", href: `${parent}/${kind}/${name}` }];
  const [, , org, , gvc] = parent.split("/");
  if (org) links.push({ rel: "org", href: `/org/${org}` });
  if (gvc) links.push({ rel: "gvc", href: parent });
  return {
    id: randomUUID(),
    kind,
    name,
    description: name,
    tags: {},
    version: 1,
    created,
    lastModified: created,
    links,
  };
}

export function selfLink({ links }: WireObject): string {
  return links.find(({ rel }) => rel === "self")?.href ?? "";
}

export function raiseVersion(object: WireObject, now: number): void {
  object.version += 1;
  object.lastModified = new Date(now).toISOString();
}

/** A copy for a reply, without a secret's data. */
export function concealed({ data: _, ...object }: WireObject): WireObject {
  return structuredClone(object);
}
