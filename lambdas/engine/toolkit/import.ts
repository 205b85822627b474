import { KINDS, type Kind } from "../../../schemas/kinds/registry.ts";
import { checkResource } from "../../../schemas/kinds/resource.ts";
import { formatPath } from "../../../schemas/values/path.ts";
import { nearest } from "../../../schemas/values/suggest.ts";
import { NotFoundError } from "../errors.ts";

export function noSuchThing(kind: Kind, name: string, existing: { name: string }[]): NotFoundError {
  const { shortName } = KINDS[kind];
  const similar = nearest(
    name,
    existing.map((thing) => thing.name),
  );
  const remedy = similar ? `Did you mean "${similar}"?` : `See what there is with: slipway import ${shortName} --all`;
  return new NotFoundError(`The account has no ${shortName} named "${name}".`, remedy);
}

/** What has to be fixed before an imported resource can be adopted. */
export function importWarnings(name: string, resource: unknown, mark: string | undefined): string[] {
  const checked = checkResource(resource);
  const problems = checked.ok ? [] : checked.problems;
  return [
    ...problems.map(
      ({ path, message }) => `${name} needs an edit before it can be adopted: ${formatPath(path)} ${message}.`,
    ),
    ...(mark ? [`A Slipway service manages ${name} already.`] : []),
  ];
}
