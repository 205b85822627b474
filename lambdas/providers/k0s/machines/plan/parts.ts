import { digestOf } from "../../../../engine/ids.ts";
import { isCreatePending } from "../../../../vendors/pending-creates.ts";
import { isMember } from "../../host/facts.ts";
import { partOf } from "../estate.ts";
import { VENDOR_TRAITS } from "../hosts.ts";
import { isController, PARTS, type Part } from "../memo.ts";
import { action, type MachineAction, type Scene } from "./actions.ts";
import { describeOpenings, isFirewallRight, needsBalancer, openingsOf } from "./firewall.ts";

// What stands around the machines.

export const PART_TITLES: Record<Part, string> = {
  key: "the cluster's SSH key",
  network: "the private network",
  firewall: "the firewall",
  placement: "the group that keeps controllers on different hardware",
  balancer: "the API's load balancer",
};

function isNeeded({ spec, memo }: Scene, part: Part): boolean {
  const ordered = memo.machines.filter(({ state }) => state === "ordered");
  if (spec.machines === undefined) return false;
  if (part === "balancer") return needsBalancer(spec, memo);
  if (part === "placement") return VENDOR_TRAITS[memo.account.provider].hasPlacement && ordered.some(isController);
  return part !== "key" || ordered.length > 0;
}

/** The actions that make what is missing, by the part. */
export function missingParts(scene: Scene): Partial<Record<Part, MachineAction>> {
  const { spec, memo, estate, serviceRanges, now } = scene;
  const isMissing = (part: Part): boolean =>
    !partOf(estate, memo, part) || (part === "balancer" && !memo.balancerAddress);
  const makes = (part: Part): MachineAction => {
    const { id, askedAt } = memo.parts[part] ?? {};
    const replaces = partOf(estate, memo, part) || isCreatePending(askedAt, now) ? undefined : id;
    const input = { machines: "make-part", part, replaces } as const;
    if (part === "balancer" && replaces && memo.balancerAddress) {
      const summary =
        "Make a new load balancer for the one that is gone. The API's address changes, and every node restarts";
      return action(`remake:balancer:${replaces}`, summary, input, "destructive");
    }
    const changes =
      part === "firewall" ? [{ field: "open", to: describeOpenings(openingsOf(spec, memo, serviceRanges)) }] : [];
    return action(`make:${part}`, `Make ${PART_TITLES[part]}`, input, "safe", changes);
  };
  return Object.fromEntries(
    PARTS.filter((part) => isNeeded(scene, part) && isMissing(part)).map((part) => [part, makes(part)]),
  );
}

export function firewallRepair(scene: Scene): MachineAction[] {
  const { spec, memo, estate, serviceRanges } = scene;
  const [firewall, network] = [partOf(estate, memo, "firewall"), partOf(estate, memo, "network")];
  if (!spec.machines || !firewall || !network || isFirewallRight(scene, spec, serviceRanges)) return [];
  const rules = { openings: openingsOf(spec, memo, serviceRanges), range: network.range };
  const changes = [{ field: "open", from: describeOpenings(firewall.openings), to: describeOpenings(rules.openings) }];
  const input = { machines: "set-rules", id: firewall.id, rules } as const;
  return [action(`rules:${digestOf(rules)}`, "Set the firewall's rules", input, "safe", changes)];
}

/**
 * An open port is not yet a working API, so a controller becomes a target only once it has joined, and stops being one
 * before it leaves. The founder has to be one from the start, since the others join through the balancer.
 */
export function balancing({ memo, estate, k0s }: Scene, founder: string | undefined): MachineAction[] {
  const balancer = partOf(estate, memo, "balancer");
  if (balancer === undefined || k0s === undefined) return [];
  const controllers = memo.machines.filter((machine) => isController(machine) && machine.state === "ready");
  const members = controllers.filter(({ name, id = "" }) => {
    const seen = k0s.hosts.find(({ record }) => record.id === name);
    return seen ? isMember(seen.facts) : balancer.targets.includes(id);
  });
  const wanted = members.length > 0 ? members : controllers.filter(({ name }) => name === founder);
  const targets = wanted.flatMap(({ id }) => id ?? []).sort();
  if (targets.join() === balancer.targets.toSorted().join()) return [];
  const summary = `Send the API's traffic to ${wanted.map(({ name }) => name).join(", ")}`;
  return [
    action(`balance:${digestOf(targets)}:${memo.serial}`, summary, { machines: "balance", id: balancer.id, targets }),
  ];
}
