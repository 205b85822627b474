import { parseLink } from "../../../schemas/kinds/controlplane/fields.ts";
import { type FieldSchema, fieldsIn, type LinkKind } from "../../../schemas/kinds/controlplane/traits.ts";
import { type Path, withValueAt } from "../../../schemas/values/path.ts";

export interface CplnLink {
  path: Path;
  kind: LinkKind;
  name: string;
  org: string | undefined;
  /** For an identity or a workload, if the link says. */
  gvc: string | undefined;
}

export function linksIn(schema: FieldSchema, body: unknown): CplnLink[] {
  return [...fieldsIn(schema, body)].flatMap(({ link: kind, path, value }) => {
    const { name, org, gvc } = (kind && parseLink(value)) ?? {};
    return kind && name ? [{ path, kind, name, org, gvc }] : [];
  });
}

export function isChildLink({ kind }: CplnLink): boolean {
  return kind === "identity" || kind === "workload";
}

/** The server takes no bare name, and reads the short form back as the long one. `owner` is the object's own name. */
export function withLongLinks<T>(schema: FieldSchema, body: T, org: string, owner: string): T {
  return linksIn(schema, body).reduce((rest, link) => {
    const parent = isChildLink(link) ? `/gvc/${link.gvc ?? owner}` : "";
    return withValueAt(rest, link.path, `/org/${link.org ?? org}${parent}/${link.kind}/${link.name}`);
  }, body);
}

export function withNamesForLinks<T>(schema: FieldSchema, body: T): T {
  return linksIn(schema, body).reduce(
    (rest, link) => (isChildLink(link) ? rest : withValueAt(rest, link.path, link.name)),
    body,
  );
}
