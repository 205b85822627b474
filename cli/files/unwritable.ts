import { diskFaultOf } from "../../schemas/values/disk.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { CliError } from "../errors.ts";

/** `remedy` is for the faults that are not the disk's. */
export function unwritable(code: string, path: string, error: unknown, remedy: string): CliError {
  const fault = diskFaultOf(error);
  const why = fault ? `: ${fault.reason}` : ` (${valueAt(error, ["code"])})`;
  return new CliError(code, `${path} could not be written${why}.`, fault?.remedy ?? remedy);
}
