import { DIGITALOCEAN } from "../../schemas/kinds/digitalocean/kind.ts";
import { HETZNER } from "../../schemas/kinds/k0s/machine-vendors.ts";
import { urlIn } from "../../schemas/workers.ts";
import { dropletDriver } from "../vendors/digitalocean/machines/driver.ts";
import { hetznerDriver } from "../vendors/hetzner/driver.ts";
import type { Drivers } from "../vendors/machines/calls.ts";

/** No request of theirs goes on after `answerBy`. */
export function machineDrivers(env: NodeJS.ProcessEnv, answerBy?: number): Drivers {
  return {
    hetzner: (connection, scope) => hetznerDriver({ ...connection, answerBy, apiUrl: urlIn(env, HETZNER.api) }, scope),
    digitalocean: (connection, scope) =>
      dropletDriver({ ...connection, answerBy, apiUrl: urlIn(env, DIGITALOCEAN.api) }, scope),
  };
}
