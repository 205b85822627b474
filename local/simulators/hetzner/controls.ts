import type { MachineControls } from "../machines.ts";
import type { HetznerCloud } from "./cloud.ts";
import { addBalancer, removeBalancer } from "./routes/balancers.ts";
import { newRecord } from "./routes/route.ts";
import { removeServer } from "./routes/servers.ts";
import { drop, guards, type Stored } from "./state.ts";

const SORTS = {
  servers: "machine",
  ssh_keys: "key",
  networks: "network",
  placement_groups: "placement",
  firewalls: "firewall",
  load_balancers: "balancer",
  volumes: "volume",
} as const;

function called<T extends Stored>(records: T[], name: string): T {
  const found = records.find((record) => record.name === name);
  if (!found)
    throw new Error(`The simulated project has no ${name}, only: ${records.map((each) => each.name).join(", ")}`);
  return found;
}

/** They work on the project of `HETZNER_TOKEN`. */
export function createControls(cloud: HetznerCloud): MachineControls {
  const project = () => cloud.visit((world) => world.project);
  return {
    inventory: () =>
      Object.entries(SORTS).flatMap(([key, sort]) =>
        project()[key as keyof typeof SORTS].map(({ name }) => `${sort} ${name}`),
      ),
    machines: () =>
      project().servers.map(({ id, name, type, isOn, placement, userData }) => ({
        id: String(id),
        name,
        size: type,
        isOn,
        ...(placement && { placementId: String(placement) }),
        userData,
      })),
    openingsOf(name) {
      const { servers, firewalls } = project();
      const guarding = firewalls.filter((firewall) => guards(firewall, called(servers, name)));
      // Port 0 stands for all of them, since nothing shields a server that has no firewall.
      if (guarding.length === 0) return [{ port: 0, sources: ["0.0.0.0/0", "::/0"] }];
      return guarding
        .flatMap(({ rules }) => rules.filter(({ direction, protocol }) => direction === "in" && protocol === "tcp"))
        .map(({ port, source_ips }) => ({ port: Number(port), sources: source_ips }));
    },
    balanced() {
      const { servers, load_balancers } = project();
      return servers
        .filter(({ id }) => load_balancers[0]?.targets.some((target) => target.id === id))
        .map(({ name }) => name);
    },
    powerOff: (name, { forGood = false } = {}) =>
      cloud.visit(({ project, rack }) =>
        rack.setPower(Object.assign(called(project.servers, name), { isBroken: forGood }), false),
      ),
    remove: async (sort, name) =>
      cloud.visit((world) => {
        const { servers, load_balancers, firewalls } = world.project;
        if (sort === "machine") return removeServer(world, called(servers, name), world.now);
        if (sort === "balancer") return removeBalancer(world, called(load_balancers, name));
        return drop(firewalls, called(firewalls, name));
      }),
    openPort(port) {
      const rule = {
        description: null,
        direction: "in",
        protocol: "tcp",
        port: String(port),
        source_ips: ["0.0.0.0/0"],
        destination_ips: [],
      };
      cloud.visit(({ project }) => project.firewalls[0]?.rules.push(rule));
    },
    setSoldOut(sizes) {
      cloud.soldOut = sizes;
    },
    plantLeftovers: (machineName) =>
      cloud.visit((world) => {
        const { location, network, volumes } = called(world.project.servers, machineName);
        addBalancer(world, { name: "ingress", load_balancer_type: "lb11", location, network });
        const volume = newRecord(world, world.project.volumes, { name: "pvc-1" });
        world.project.volumes.push(volume);
        volumes.push(volume.id);
      }),
  };
}
