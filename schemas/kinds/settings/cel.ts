import { Environment } from "@marcbachmann/cel-js";

let environment: Environment | undefined;

/** The variables that a rule may use. */
export function celEnvironment(): Environment {
  environment ??= new Environment({ enableOptionalTypes: true })
    .registerVariable("name", "string")
    .registerVariable("labels", "map<string, string>")
    .registerVariable("spec", "map")
    .registerVariable("policy", "map")
    .registerVariable({ name: "plan", schema: { actions: "list" } })
    .registerVariable("cost", "map");
  return environment;
}

/** Why the text is no rule, with the position. */
export function whyNotCel(expression: string): string | undefined {
  const { error, type } = celEnvironment().check(expression);
  if (error === undefined) return type === "bool" || type === "dyn" ? undefined : `gives ${type}, not true or false`;
  const lines = expression.slice(0, error.range?.start).split("\n");
  return `is not valid CEL at its line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${error.summary}`;
}
