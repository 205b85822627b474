import type { Problem } from "../../../schemas/api/problem.ts";
import { ignoredIn } from "../../../schemas/kinds/addon/ignore.ts";
import { isSecret, type KubernetesObject } from "../../../schemas/kinds/addon/objects.ts";
import { type IgnoredPath, keepIgnored, valuesAt } from "../../../schemas/kinds/ignore.ts";
import { formatPath } from "../../../schemas/values/path.ts";
import type { Written } from "./desired.ts";
import type { Live } from "./live.ts";
import type { AddOnTarget } from "./model.ts";

/** An ignored field is sent with its live value. Left out, it would be removed if no one else had set it yet. */
export function withIgnoredKept(
  { ignored }: AddOnTarget,
  object: KubernetesObject,
  live: Live | undefined,
): KubernetesObject {
  return live ? keepIgnored(object, live, ignoredIn(object, ignored)) : object;
}

/** Only the objects can tell whether a path is misspelt. */
export function unknownIgnored({ ignoredBySpec = [] }: AddOnTarget, objects: Written[]): Problem[] {
  const isSetIn = ({ object, hook }: Written, path: IgnoredPath): boolean => {
    const forms = isSecret(object) ? [object, { data: object.stringData }] : [object];
    return !hook && ignoredIn(object, [path]).some((field) => forms.some((form) => valuesAt(form, field).length > 0));
  };
  return ignoredBySpec.flatMap((path, index) =>
    objects.some((written) => isSetIn(written, path))
      ? []
      : {
          field: `policy.ignore[${index}]`,
          message: `${formatPath(path)} is not a field that any of the add-on's objects sets.`,
          remedy: "Correct it, or take it off the list: a field that the add-on does not set is left alone anyway.",
        },
  );
}
