import { appendFileSync } from "node:fs";
import type { Log } from "../../../lambdas/engine/ports.ts";

/** JSON lines, written at once so that a killed service loses none. */
export function fileLog(path: string): Log {
  const writer =
    (level: string): Log["info"] =>
    (message, fields) => {
      const line = JSON.stringify({ timestamp: new Date().toISOString(), level, message, ...fields });
      try {
        appendFileSync(path, `${line}\n`, { mode: 0o600 });
      } catch {
        // A log that cannot be written must not stop the work. The store reports a full disk by itself.
      }
    };
  return { info: writer("INFO"), error: writer("ERROR") };
}
