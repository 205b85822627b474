import type { Problem } from "../../schemas/api/problem.ts";
import type { Definition } from "../../schemas/formats/definitions.ts";
import { type Fleet, readFiles } from "../../schemas/formats/index.ts";
import type { Ref } from "../../schemas/kinds/registry.ts";
import { findNonJson, isPlainObject, whatIs } from "../../schemas/values/non-json.ts";
import { formatPath } from "../../schemas/values/path.ts";
import { parseSelector, type Selector } from "../../schemas/values/selector.ts";
import type { ApiClient } from "../api.ts";
import { definedAt } from "../define.ts";
import { ClientError } from "../errors.ts";
import type { PlanOptions as FleetOptions } from "../fleet/plan.ts";
import { parsePace } from "../fleet/waves.ts";
import type { IoHost } from "../io.ts";
import type { Reference } from "../kinds.ts";
import { resolveRef } from "../refs.ts";
import type { PlanOptions } from "./types.ts";

/** Stands for the file of what `define` has not seen. Paths in it are relative to the current folder. */
const NO_FILE = "<resources>";

const describe = ({ file, line, field, message }: Problem): string =>
  [[file, line].filter(Boolean).join(":"), field, message].filter(Boolean).join(": ");

/** Checks a program's resources as the CLI checks files. `files` are where they come from, for finding the commit. */
export function readResources(given: unknown, io: IoHost): { fleet: Fleet; files: string[] } {
  const faults: Problem[] = [];
  const definitions = [given].flat(Infinity as 1).flatMap((value: unknown, index): Definition[] => {
    const site = (isPlainObject(value) && definedAt(value)) || { file: NO_FILE, line: index + 1 };
    // To pass over an undefined would have its resource pruned.
    const fault = isPlainObject(value)
      ? findNonJson(value)
      : { path: [], message: `${whatIs(value)} is not a resource`, remedy: "Give only resources, and lists of them." };
    if (!fault) return [{ ...site, value: JSON.parse(JSON.stringify(value)) }];
    faults.push({ ...site, field: formatPath(fault.path), message: fault.message, remedy: fault.remedy });
    return [];
  });

  const { resources, policy, warnings, ...reading } = readFiles([], {}, definitions);
  for (const warning of warnings) io.notify({ type: "warning", text: `${describe(warning)} ${warning.remedy}` });
  const problems = [...faults, ...reading.problems];
  if (problems.length > 0) {
    throw new ClientError("InvalidInput", problems.map(describe).join("\n"), "Correct what is listed.", problems);
  }
  if (resources.length === 0) throw new ClientError("InvalidInput", "There is no resource.", "Give at least one.");
  const files = new Set(definitions.map(({ file }) => (file === NO_FILE ? "-" : file)));
  return { fleet: { resources, policy }, files: [...files] };
}

export function toFleetOptions({ selector, waves, soak, ...options }: PlanOptions): FleetOptions {
  if (soak !== undefined && !waves) {
    throw new ClientError("InvalidArguments", "soak needs waves.", "A RolloutPolicy has soaks of its own.");
  }
  return { ...options, selector: toSelector(selector), pace: waves && parsePace(waves, soak) };
}

export function toSelector(text: string | undefined): Selector | undefined {
  const selector = parseSelector(text ?? "");
  if (selector || text === undefined) return selector;
  throw new ClientError("InvalidArguments", `"${text}" is not a label selector.`, "Write it like env=prod,!legacy.");
}

export function toRef(api: ApiClient, reference: Reference): Promise<Ref> {
  if (typeof reference === "string") return resolveRef(api, reference);
  return resolveRef(api, `${reference.kind}/${"name" in reference ? reference.name : reference.metadata.name}`);
}
