import type { Claim } from "../../../schemas/api/bodies.ts";
import type { Problem } from "../../../schemas/api/problem.ts";
import { KINDS, type Kind } from "../../../schemas/kinds/registry.ts";
import { checkResource } from "../../../schemas/kinds/resource.ts";
import { formatPath } from "../../../schemas/values/path.ts";
import { nearest } from "../../../schemas/values/suggest.ts";
import { NotFoundError, SlipwayError } from "../errors.ts";

// `title` names a thing at a provider, as in "cluster staging". `mark` is the one that it has now.

export function mayClaim(claim: Claim | undefined, mark: string | undefined): boolean {
  return claim === "take-over" || (claim === "adopt" && mark === undefined);
}

export function notOurs(title: string, mark: string | undefined, wasOurs: boolean): Problem {
  const flag = mark ? "--take-over" : "--adopt";
  if (wasOurs) {
    return {
      message: `The ${title} ${mark ? `has been taken over by ${mark}` : "has lost its ownership tag"}.`,
      remedy: `Take it back with slipway apply ${flag}, or forget it with: slipway delete --orphan`,
    };
  }
  return {
    message: `There is a ${title} already, which ${mark ? `${mark} owns` : "Slipway did not make"}.`,
    remedy: `Choose another name, or manage that one with: slipway apply ${flag}`,
  };
}

export function ownerChanged(title: string): SlipwayError {
  return new SlipwayError("OwnerChanged", `The ownership tag of ${title} changed while Slipway was working.`, {
    remedy: "See who owns it now with: slipway plan",
  });
}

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
