import type { FirewallRules, Sort } from "../../../vendors/machines/driver.ts";
import type { Part } from "./memo.ts";

/** What each action on machines needs. `name` is a machine's, such as `web-4`. */
export type MachineInput =
  | { machines: "make-part"; part: Part; replaces?: string | undefined }
  | { machines: "make"; name: string }
  | { machines: "set-rules"; id: string; rules: FirewallRules }
  | { machines: "balance"; id: string; targets: string[] }
  | { machines: "await-health" }
  | { machines: "release"; name: string; isHealed?: boolean | undefined }
  /** Deletes the thing with that ID, and whatever else of the sort has the name. */
  | { machines: "delete"; sort: Sort; name: string }
  | { machines: "delete-twin"; id: string }
  | { machines: "forget" }
  | { machines: "agree"; terms: string | undefined }
  | { machines: "note"; name: string; isDown: boolean }
  | { machines: "restart"; name: string; id: string };

export type InputFor<Name extends MachineInput["machines"]> = Extract<MachineInput, { machines: Name }>;
