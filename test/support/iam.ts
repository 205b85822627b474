export interface Statement {
  Effect: string;
  Action: string | string[];
  Resource: string | string[];
  Condition?: Record<string, Record<string, string | string[]>>;
}

interface Request {
  action: string;
  resource: string;
  context?: Record<string, string | undefined>;
}

/** As in IAM, a wildcard also matches slashes and colons. */
const matches = (patterns: string | string[], text: string) =>
  [patterns].flat().some((pattern) => {
    const source = pattern
      .replace(/[.+^${}()|[\]\\]/g, "\\$&")
      .replaceAll("*", ".*")
      .replaceAll("?", ".");
    return new RegExp(`^${source}$`).test(text);
  });

function holds(operator: string, actual: string | undefined, expected: string | string[]) {
  if (operator === "StringEquals") return actual !== undefined && [expected].flat().includes(actual);
  if (operator === "ForAllValues:StringEquals") return actual === undefined || [expected].flat().includes(actual);
  if (operator === "ArnNotEquals") return actual === undefined || !matches(expected, actual);
  if (operator === "Bool") return actual === expected;
  if (operator === "Null") return String(actual === undefined) === expected;
  throw new Error(`The condition ${operator} is not understood.`);
}

/** Evaluates identity policies whose references have been resolved. */
export function isAllowed(statements: Statement[], { action, resource, context = {} }: Request): boolean {
  const applying = statements.filter(
    ({ Action, Resource, Condition = {} }) =>
      matches(Action, action) &&
      matches(Resource, resource) &&
      Object.entries(Condition).every(([operator, keys]) =>
        Object.entries(keys).every(([key, expected]) => holds(operator, context[key], expected)),
      ),
  );
  return applying.length > 0 && applying.every(({ Effect }) => Effect === "Allow");
}
