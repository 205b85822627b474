import * as z from "zod";
import type { FieldProblem } from "../../schemas/api/problem.ts";
import { KINDS } from "../../schemas/kinds/registry.ts";
import { checkResource, type Resource, secretsOf } from "../../schemas/kinds/resource.ts";
import { problemAt, UNKNOWN_FIELD } from "../../schemas/values/check.ts";
import { formatPath, type Path, valueAt } from "../../schemas/values/path.ts";
import { describeProblem } from "./problems.ts";
import { isTyped, tokensIn } from "./tokens.ts";

const SECRET_REMEDY = 'Store it with "slipway secret set NAME", and write { secretRef: NAME }.';

/** Throws what is wrong with a construct's resource. Otherwise gives it, with its defaults as far as its tokens allow. */
export function checkAtSynthesis(where: string, written: Pick<Resource, "kind" | "spec">): Resource {
  const tokens = tokensIn(written);
  const untyped = tokens.filter((token) => !isTyped(token));
  refuse(
    where,
    untyped.map(({ path }) =>
      problemAt(path, "has a token as a key or as an object", "Use tokens only for texts, numbers and lists."),
    ),
  );

  // The service checks those fields once their values are known. A number may also be compared with its neighbours.
  const undecided = tokens.map(({ path, value }) => (typeof value === "number" ? path.slice(0, -1) : path));
  const isCertain = ({ path, message }: FieldProblem): boolean =>
    message === UNKNOWN_FIELD ||
    !(tokens.some((token) => isWithin(path, token.path)) || undecided.some((parent) => isChild(path, parent)));
  const checked = checkResource(written);
  refuse(where, checked.ok ? [] : checked.problems.filter(isCertain));

  const resource = checked.ok ? checked.value : ({ ...written, spec: withDefaults(written) } as Resource);
  refuse(where, [...inlineSecrets(resource), ...localFiles(resource)]);
  return resource;
}

export function refuse(where: string, problems: FieldProblem[]): void {
  if (problems.length === 0) return;
  const lines = problems.map((problem) => describeProblem({ ...problem, field: formatPath(problem.path) }));
  throw new Error([`${where} cannot be deployed:`, ...lines].join("\n  "));
}

const isWithin = (path: Path, parent: Path): boolean => parent.every((segment, index) => path[index] === segment);
const isChild = (path: Path, parent: Path): boolean => isWithin(path, parent) && path.length <= parent.length + 1;

function withDefaults({ kind, spec }: Pick<Resource, "kind" | "spec">): unknown {
  const schema = KINDS[kind].spec;
  const fields = Object.entries(schema instanceof z.ZodObject ? schema.shape : {});
  return Object.fromEntries(
    fields.map(([name, field]) => [name, valueAt(spec, [name]) ?? z.safeParse(field, undefined).data]),
  );
}

function inlineSecrets(resource: Resource): FieldProblem[] {
  return secretsOf(resource)
    .filter(({ value }) => value !== true && valueAt(value, ["secretRef"]) === undefined)
    .map(({ path }) => problemAt(path, "is a secret, which the template would show", SECRET_REMEDY));
}

function localFiles({ kind, spec }: Resource): FieldProblem[] {
  return (KINDS[kind].localFiles?.(spec) ?? []).flatMap(({ use, field }) => {
    if (use === "manifests") return [];
    const remedy =
      use === "upload"
        ? "Give a URL, or a file's text in data."
        : "Spell the login out, with serviceKey: true or with its keys as { secretRef: NAME }.";
    return problemAt(["spec", ...field], "needs a file or a setting of this machine, which a deploy lacks", remedy);
  });
}
