import type { Change } from "../../../../schemas/api/plan.ts";
import { type HostRecord, isController } from "../memo.ts";
import type { SeenHost } from "../observe.ts";
import { action, type HostAction } from "./actions.ts";
import { type JoinPosition, portChecks } from "./ports.ts";
import { settingsOf, type WantedHost } from "./settings.ts";
import { expectedNode, type Topology } from "./topology.ts";

export interface Joins {
  /** The founder, and controllers that etcd counts already. There may be no quorum without them. */
  first: HostAction[];
  /** One at a time: controllers that join together can fail halfway and found clusters of their own. */
  controllers: HostAction[];
  /** The workers, and a controller that they need not wait for. */
  last: HostAction[];
}

/** `controllersComeLast` is false where other work on the control plane follows their joins. */
export function joinsOf(topology: Topology, controllersComeLast: boolean): Joins {
  const { controllers, members, newcomers, serving, leader } = topology;
  const founders = controllers.filter((host) => host === leader && serving.length === 0);
  const joining = controllers.filter((host) => host !== leader && newcomers.includes(host));
  const halfJoined = joining.filter(({ facts }) => facts.hasService && facts.hasJoined);
  const inTurn = joining.filter((host) => !halfJoined.includes(host));
  // From its third member on, etcd keeps its quorum through a join.
  const besideWorkers = controllersComeLast && controllers.length >= 3 ? inTurn.splice(-1) : [];
  const last = [...besideWorkers, ...newcomers.filter(({ record }) => !isController(record))];

  const leaving = serving.filter(({ spec, facts }) => !spec && facts.isApiReady);
  const present: SeenHost[] = [...members, ...leaving, ...founders, ...halfJoined];
  const join = (host: WantedHost, earlier: WantedHost[], beside: WantedHost[]): HostAction => {
    // A controller joins through the one that joined last, so that the first does not serve every join.
    const via = (isController(host.record) && earlier.at(-1)) || leader;
    const before = new Set([...present, ...earlier].filter((other) => other !== host));
    return installation(host, topology, { via, before, beside: new Set(beside) });
  };
  return {
    first: [
      ...founders.map((host) => installation(host, topology)),
      ...halfJoined.map((host) => join(host, [], [host])),
    ],
    controllers: inTurn.map((host, index) => join(host, inTurn.slice(0, index), [host])),
    last: last.map((host) => join(host, inTurn, last)),
  };
}

function installation(host: WantedHost, topology: Topology, position?: JoinPosition): HostAction {
  const { record, address, otherAddress, facts } = host;
  const { id, role } = record;
  const input = {
    do: "install",
    host: id,
    via: position?.via.record.id,
    settings: settingsOf(host, topology.spec),
    node: expectedNode(host, topology.spec),
    ports: position && portChecks(host, position, topology),
    rejoins: topology.expired.includes(host) || undefined,
    hasPassedPreflight: hasEarlyPreflight(host, topology),
  } as const;
  if (input.rejoins) return action(input, `Join ${id} again, since its certificate has ended`);
  return action(input, position ? `Join ${id} as a ${role}` : `Found the cluster on ${id}`, [
    { field: "role", to: role },
    { field: "privateAddress", to: [address, otherAddress].filter(Boolean).join(",") },
    ...(record.ssh.hostKey ? [] : pinning(facts.login)),
    ...(position ? [] : topology.shownDefaults),
  ]);
}

export function pinning({ hostKey }: HostRecord["ssh"]): Change[] {
  return hostKey ? [{ field: "ssh.hostKey", to: hostKey }] : [];
}

/**
 * Whether its pre-flight runs before anything is installed. The founder's install runs its own, being the first. So does
 * that of a host with hooks, which may be what makes it fit.
 */
function hasEarlyPreflight(host: WantedHost, { leader }: Topology): boolean {
  return host !== leader && !host.spec.hooks?.install?.before;
}

export function newcomerPreflights(topology: Topology): HostAction[] {
  return topology.newcomers
    .filter((host) => hasEarlyPreflight(host, topology))
    .map((host) => preflight(host.record.id, settingsOf(host, topology.spec).args, false));
}

export function preflight(host: string, args: string[], staged: boolean, dropIns: string[] = []): HostAction {
  return action({ do: "preflight", host, args, staged, dropIns }, `Check that k0s would start on ${host}`);
}
