import type { Settings } from "../../schemas/kinds/settings/kind.ts";
import type { Ports, Records } from "./ports.ts";

/** What an apply of `settings/default` has put in force. A change that waits for approval is not here yet. */
export interface SettingsInForce {
  spec: Settings;
}

export const IN_FORCE = "in-force";

export function settingsIn({ store }: Pick<Ports, "store">): Records<typeof IN_FORCE, SettingsInForce> {
  return store.recordsNamed("settings");
}

/** One read of the table. Without a Settings resource, they are empty. */
export async function readSettings(ports: Pick<Ports, "store">): Promise<Settings> {
  return (await settingsIn(ports).get(IN_FORCE))?.spec ?? {};
}
