import type { VendorConnection } from "../../http.ts";
import type { Driver, Scope } from "../../machines/driver.ts";

export function dropletDriver(_connection: VendorConnection, _scope: Scope): Driver {
  throw new Error("Not written yet.");
}
