import * as z from "zod";
import { listSome } from "../../../schemas/values/words.ts";
import { asTransient } from "../../engine/errors.ts";
import { UnansweredError, unless, type VendorConnection } from "../http.ts";
import type { Driver, FirewallRules, Leftovers, Orders, Scope, Sort } from "../machines/driver.ts";
import { firstFreeRange } from "../machines/ranges.ts";
import { busy, inUse, perform, send } from "./http.ts";
import { BALANCER_TYPE, DEFAULT_IMAGE, listLocations, readOffer } from "./offer.ts";
import { Project, pathOf } from "./project.ts";
import { isAppliedTo, TYPES, targetsOf, type Wire } from "./wire.ts";

export function hetznerDriver(connection: VendorConnection, scope: Scope): Driver {
  const project = new Project(connection, scope);
  return {
    offer: (wanted) => readOffer(connection, scope.location, wanted),
    list: async (sort) => (await project.list(sort)).map((wire) => TYPES[sort].toThing(wire, project.selector)),
    async get(sort, id) {
      const wire = await project.get(sort, id);
      return wire ? TYPES[sort].toThing(wire, project.selector) : null;
    },
    async create(sort, name, order) {
      const fields = await FIELDS[sort](order, project).catch((error: unknown) => {
        // Only a read went unanswered.
        throw error instanceof UnansweredError ? asTransient(error, error.patienceSeconds) : error;
      });
      return project.create(sort, name, fields);
    },
    async delete<S extends Sort>(sort: S, id: string) {
      const wire = await project.get(sort, id);
      if (wire === undefined || ("status" in wire && wire.status === "deleting")) return;
      await BEFORE_DELETION[sort]?.(wire, project);
      await unless(404, send(connection, { method: "DELETE", path: pathOf(sort, id) }, z.unknown()));
    },
    async setRules(id, rules) {
      const firewall = await existing(project, "firewall", id);
      const actions = `${pathOf("firewall", id)}/actions`;
      await perform(connection, `${actions}/set_rules`, { rules: rulesOf(rules) });
      if (!isAppliedTo(firewall, project.selector))
        await perform(connection, `${actions}/apply_to_resources`, { apply_to: everyMachine(project) });
    },
    async setTargets(id, machineIds) {
      const present = targetsOf(await existing(project, "balancer", id));
      const actions = `${pathOf("balancer", id)}/actions`;
      const target = (machineId: string) => ({ type: "server", server: { id: Number(machineId) } });
      // Additions come first, so that the balancer is never without a target.
      for (const added of machineIds.filter((each) => !present.includes(each))) {
        await existing(project, "machine", added);
        await perform(connection, `${actions}/add_target`, { ...target(added), use_private_ip: true });
      }
      for (const removed of present.filter((each) => !machineIds.includes(each)))
        await perform(connection, `${actions}/remove_target`, target(removed));
    },
    async restart(id) {
      const { status } = await existing(project, "machine", id);
      const path = `${pathOf("machine", id)}/actions/${status === "running" ? "reset" : "poweron"}`;
      // Whether it comes back is for the next check to see.
      await send(connection, { method: "POST", path }, z.unknown());
    },
    leftovers: (networkId, machineIds) => readLeftovers(project, networkId, machineIds),
  };
}

async function existing<S extends Sort>(project: Project, sort: S, id: string): Promise<Wire[S]> {
  const found = await project.get(sort, id);
  if (found === undefined) throw busy(`Hetzner does not show the ${sort} ${id}.`);
  return found;
}

/** Firewalls guard only the public interface, so the private range needs no rule. With no outbound rule, all gets out. */
const rulesOf = ({ openings }: FirewallRules): object[] =>
  openings.map(({ port, sources }) => ({ direction: "in", protocol: "tcp", port: String(port), source_ips: sources }));

const everyMachine = ({ selector }: Project): object[] => [{ type: "label_selector", label_selector: { selector } }];

/** A create's body, but for its name and labels. */
const FIELDS: { [S in Sort]: (order: Orders[S], project: Project) => Promise<object> } = {
  key: async ({ publicKey }) => ({ public_key: publicKey }),
  placement: async () => ({ type: "spread" }),
  firewall: async (rules, project) => ({ rules: rulesOf(rules), apply_to: everyMachine(project) }),
  async network({ range }, project) {
    const { connection, scope } = project;
    const zone = (await listLocations(connection)).find(({ name }) => name === scope.location)?.network_zone;
    const taken = range ? [] : (await project.listAnyones("network")).map((network) => network.ip_range);
    // Hetzner lets networks overlap, but no server could then be in both.
    const ip_range = range ?? firstFreeRange(taken) ?? "10.16.0.0/20";
    return { ip_range, subnets: [{ type: "cloud", ip_range, network_zone: zone }] };
  },
  balancer: async ({ networkId, ports }, project) => ({
    load_balancer_type: BALANCER_TYPE,
    location: project.scope.location,
    network: Number((await existing(project, "network", networkId)).id),
    algorithm: { type: "round_robin" },
    services: ports.map((port) => ({
      protocol: "tcp",
      listen_port: port,
      destination_port: port,
      proxyprotocol: false,
      health_check: { protocol: "tcp", port: ports[0], interval: 3, timeout: 2, retries: 2 },
    })),
  }),
  machine: async (order, project) => ({
    server_type: order.size,
    image: order.image ?? DEFAULT_IMAGE,
    location: project.scope.location,
    user_data: order.userData,
    // Without a key, root gets a password that has expired, and no command runs.
    ssh_keys: [(await existing(project, "key", order.keyId)).name],
    networks: [Number((await existing(project, "network", order.networkId)).id)],
    // The firewall's selector takes some seconds to catch a new server.
    firewalls: [{ firewall: Number(order.firewallId) }],
    placement_group: order.placementId === undefined ? undefined : Number(order.placementId),
  }),
};

function refuseIfUsed({ name }: Wire[Sort], users: unknown[]): void {
  if (users.length > 0) throw inUse(`${name} is still used by ${users.length} of the project's servers and balancers.`);
}

const BEFORE_DELETION: { [S in Sort]?: (wire: Wire[S], project: Project) => void | Promise<void> } = {
  // Hetzner would detach them.
  network: (network) => refuseIfUsed(network, [...network.servers, ...network.load_balancers]),
  placement: (group) => refuseIfUsed(group, group.servers),
  // A selector counts as a use even when it selects nothing. It is lifted only then, so that no server is left open.
  async firewall(firewall, project) {
    refuseIfUsed(
      firewall,
      firewall.applied_to.flatMap((use) => (use.label_selector ? (use.applied_to_resources ?? []) : [use])),
    );
    if (!isAppliedTo(firewall, project.selector)) return;
    const path = `${pathOf("firewall", firewall.id)}/actions/remove_from_resources`;
    await perform(project.connection, path, { remove_from: everyMachine(project) });
  },
};

async function readLeftovers(project: Project, networkId: string | null, machineIds: string[]): Promise<Leftovers> {
  const network = networkId === null ? undefined : await project.get("network", networkId);
  const machines = (await project.list("machine")).filter(({ id }) => machineIds.includes(id));
  const others = async <S extends Sort>(sort: S, ids: string[]): Promise<Wire[S][]> => {
    const found = await Promise.all([...new Set(ids)].map((id) => project.getAnyones(sort, id)));
    return found.flatMap((each) => (each && !project.owns(each) ? [each] : []));
  };
  const { servers = [], load_balancers: attached = [] } = network ?? {};
  // A cloud controller manager's balancer is in the network, or else has the machines as its targets.
  const balancers = await others("balancer", [...attached, ...machines.flatMap((each) => each.load_balancers)]);
  const strangers = await others(
    "machine",
    servers.filter((id) => !machineIds.includes(id)),
  );
  const members = [
    ...balancers.filter(({ id }) => attached.includes(id)).map(({ name }) => `load balancer ${name}`),
    ...strangers.map(({ name }) => `server ${name}`),
  ];
  return {
    billed: [
      ...balancers.map(({ name }) => `load balancer ${name}`),
      ...machines.flatMap(({ name, volumes }) => volumes.map((id) => `volume ${id} (on ${name})`)),
    ],
    whyNetworkStays: members.length > 0 ? `it is used by ${listSome(members, 10)}` : undefined,
  };
}
