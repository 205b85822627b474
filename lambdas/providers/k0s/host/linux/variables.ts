import { sh } from "../../../../vendors/ssh/script.ts";
import type { Variables } from "../host.ts";
import { asLines } from "./layout.ts";

/** Takes the first line of standard input for the host's variables, which may be secret. */
export const READ_VARIABLES = sh`read -r variables_line; eval "$(printf %s "$variables_line" | base64 -d)"`;

export function exportsOf(variables: Variables): string {
  return variables.map(([name, value]) => `${sh`export ${`${name}=${value}`}`.text}\n`).join("");
}

export const variablesLine = (variables: Variables): string => asLines(exportsOf(variables));
