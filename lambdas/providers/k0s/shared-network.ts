import pLimit from "p-limit";
import type { K0sSpec } from "../../../schemas/kinds/k0s/cluster.ts";
import type { Mark } from "../../engine/provider.ts";
import type { Remote } from "../../vendors/ssh/remote.ts";
import { candidateAddresses, deviceOf, isPrivate } from "./host/address.ts";
import { isMember } from "./host/facts.ts";
import { hostOf } from "./host/host.ts";
import { type Port, type ProbeResults, probe } from "./host/probe.ts";
import { isController } from "./memo.ts";
import type { SeenHost } from "./observe.ts";
import { addressOf, hasAddress, primaryFamilyOf } from "./plan/addresses.ts";

/** Any answer will do, a refusal too. A firewall between the hosts lets at least one of these through. */
const PORTS = [22, 2380, 6443, 10250];

const portsOf = (address: string): Port[] => PORTS.map((port) => ({ address, port }));
const answers = (found: ProbeResults, address: string): boolean =>
  portsOf(address).some((port) => ["open", "refused"].includes(found.stateOf(port)));

/**
 * Finds each new host's address on a network that the hosts share, by its ID. That is the first network of a controller
 * on which all of them reach it. Where none is, or there is nothing to choose from, it finds nothing.
 */
export async function findSharedAddresses(
  remote: Remote,
  mark: Mark,
  cluster: K0sSpec,
  seen: SeenHost[],
): Promise<Map<string, string>> {
  const hosts = seen.filter(({ spec, record }) => spec && record.system === "linux");
  const choicesOf = (host: SeenHost): string[] =>
    hasAddress(host.facts) || host.spec?.privateAddress || host.spec?.privateInterface
      ? [addressOf(host, cluster) ?? []].flat()
      : candidateAddresses(host.facts, host.record.ssh.address, primaryFamilyOf(cluster) ?? 4);
  const controllers = hosts.filter(({ record }) => isController(record));
  const anchor = controllers.find(({ facts }) => isMember(facts)) ?? controllers[0];
  const others = hosts.filter((host) => host !== anchor && !isMember(host.facts));
  if (!anchor || others.length === 0 || hosts.every((host) => choicesOf(host).length < 2)) return new Map();

  const tryFrom = ({ record }: SeenHost, addresses: string[]): Promise<ProbeResults> =>
    probe(remote, record, hostOf(record, mark), addresses.flatMap(portsOf)).finally(() => remote.disconnect(record.id));
  const choices = choicesOf(anchor);
  const findings = await pLimit(cluster.options.concurrency.limit).map(others, (host) => tryFrom(host, choices));

  for (const address of choices) {
    if (!findings.every((found) => answers(found, address))) continue;
    const sources = findings.map((found) => found.sourceFor(address) ?? "");
    // At another site, a stranger may answer at the same private address.
    const doubtful = isPrivate(address) ? sources.filter(isPrivate) : [];
    const back = doubtful.length > 0 && (await tryFrom(anchor, doubtful));
    if (back && !doubtful.every((source) => answers(back, source))) continue;
    const own = others.flatMap(({ record, facts }, index): [string, string][] => {
      const source = sources[index] ?? "";
      return deviceOf(facts, source) ? [[record.id, source]] : [];
    });
    return new Map([[anchor.record.id, address], ...own]);
  }
  return new Map();
}
