import { DIGITALOCEAN } from "../../schemas/kinds/digitalocean/kind.ts";
import { HETZNER } from "../../schemas/kinds/k0s/machine-vendors.ts";
import { urlIn } from "../../schemas/workers.ts";
import { dropletDriver } from "../vendors/digitalocean/machines/driver.ts";
import { hetznerDriver } from "../vendors/hetzner/driver.ts";
import type { Drivers } from "../vendors/machines/calls.ts";

export function machineDrivers(env: NodeJS.ProcessEnv): Drivers {
  return {
    hetzner: (connection, scope) => hetznerDriver({ ...connection, apiUrl: urlIn(env, HETZNER.api) }, scope),
    digitalocean: (connection, scope) => dropletDriver({ ...connection, apiUrl: urlIn(env, DIGITALOCEAN.api) }, scope),
  };
}
