import { randomUUID } from "node:crypto";
import type { MachineControls } from "../../machines.ts";
import { openTeam } from "../accounts.ts";
import type { DoCloud } from "../cloud.ts";
import type { DoWorld, Team } from "../state.ts";
import { addBalancer, removeBalancer } from "./balancers.ts";
import { destroy } from "./droplets.ts";
import { firewallsOf } from "./firewalls.ts";

/** They act on the default team. */
export function createMachineControls(cloud: DoCloud): MachineControls {
  const visit = <T>(action: (team: Team, world: DoWorld) => T): T =>
    cloud.visit((world) => action(openTeam(world.state), world));
  const change = (action: (team: Team, world: DoWorld) => void): Promise<void> => {
    visit(action);
    return cloud.hardware.settled();
  };

  return {
    inventory: () => visit(inventoryOf),
    machines: () =>
      visit(({ droplets }) =>
        droplets.map(({ id, name, size, isOn, userData }) => ({ id: String(id), name, size, isOn, userData })),
      ),
    openingsOf: (name) =>
      visit((team) =>
        firewallsOf(team, named(team.droplets, name))
          .flatMap(({ settings }) => settings.inbound_rules)
          .flatMap(({ protocol, ports, sources: { addresses = [] } }) => {
            const sources = addresses.filter((source) => team.vpcs.every(({ ipRange }) => ipRange !== source));
            return protocol === "tcp" && sources.length > 0 ? { port: Number.parseInt(ports, 10), sources } : [];
          }),
      ),
    balanced: () =>
      visit(({ droplets, balancers: [first] }) =>
        droplets.filter(({ id }) => first?.settings.droplet_ids.includes(id)).map(({ name }) => name),
      ),
    powerOff: (name, { forGood = false } = {}) =>
      change(({ droplets }, { hardware }) => {
        const { id } = Object.assign(named(droplets, name), { isOn: false, isBroken: forGood });
        hardware.run(id, (each) => each.setPower(String(id), false));
      }),
    remove: (sort, name) =>
      change((team, world) => {
        if (sort === "balancer") removeBalancer(world, team, named(team.balancers, name));
        else if (sort === "firewall") team.firewalls.splice(team.firewalls.indexOf(named(team.firewalls, name)), 1);
        else {
          const droplet = named(team.droplets, name);
          destroy(world, team, droplet);
          team.droplets.splice(team.droplets.indexOf(droplet), 1);
        }
      }),
    openPort: (port) =>
      visit(({ firewalls: [first] }) => {
        if (!first) throw new Error("There is no simulated firewall.");
        const sources = { addresses: ["0.0.0.0/0", "::/0"] };
        first.settings.inbound_rules.push({ protocol: "tcp", ports: String(port), sources });
      }),
    setSoldOut: (sizes) =>
      visit((team) => {
        team.soldOutSizes = sizes;
      }),
    plantLeftovers: (machineName) =>
      visit((team, world) => {
        const { id, region, vpcId } = named(team.droplets, machineName);
        const rule = { entry_protocol: "tcp", entry_port: 80, target_protocol: "tcp", target_port: 80 };
        addBalancer(world, team, { name: "ingress", region, vpc_uuid: vpcId, forwarding_rules: [rule] });
        team.volumes.push({ id: randomUUID(), name: "pvc-1", gigabytes: 10, dropletId: id, createdAt: world.now });
      }),
  };
}

function inventoryOf(team: Team): string[] {
  const sorts = {
    key: team.keys,
    // DigitalOcean makes these itself.
    network: team.vpcs.filter(({ name, region }) => name !== `default-${region}`),
    firewall: team.firewalls,
    balancer: team.balancers,
    machine: team.droplets,
    volume: team.volumes,
    tag: team.tags.map((name) => ({ name })),
  };
  return Object.entries(sorts).flatMap(([sort, things]) => things.map(({ name }) => `${sort} ${name}`));
}

function named<T extends { name: string }>(things: T[], name: string): T {
  const thing = things.find((each) => each.name === name);
  if (!thing) throw new Error(`Nothing of that sort is named "${name}" in the simulated account.`);
  return thing;
}
