import { parseSelector, selects } from "../kubernetes/selectors.ts";

export interface Stored {
  id: number;
  name: string;
  labels: Record<string, string>;
  createdAt: number;
  /** The end of its latest action. */
  lockedUntil: number;
}

export interface ServerRecord extends Stored {
  type: string;
  image: number;
  location: string;
  userData: string;
  sshKeys: string[];
  network?: number | undefined;
  placement?: number | undefined;
  volumes: number[];
  privateAddress: string;
  /** The hardware gives it. */
  publicAddress?: string;
  startsAt: number;
  isOn: boolean;
  isBroken?: boolean;
  goneAt?: number;
}

export interface Rule {
  description: string | null;
  direction: string;
  protocol: string;
  port: string | null;
  source_ips: string[];
  destination_ips: string[];
}

export interface FirewallRecord extends Stored {
  rules: Rule[];
  servers: number[];
  selectors: string[];
}

export interface BalancerRecord extends Stored {
  location: string;
  algorithm: { type: string };
  services: { listen_port: number }[];
  network?: number | undefined;
  privateAddress: string;
  publicAddress?: string;
  attachedAt: number;
  targets: { id: number; usesPrivateAddress: boolean }[];
}

export interface ActionRecord {
  id: number;
  command: string;
  resource: { id: number; type: string };
  startedAt: number;
  endsAt: number;
  failure?: string | undefined;
}

/** By their names in paths. */
export interface Records {
  servers: ServerRecord;
  ssh_keys: Stored & { public_key: string; fingerprint: string };
  networks: Stored & { ip_range: string; subnets: { type: string; ip_range: string; network_zone: string }[] };
  placement_groups: Stored;
  firewalls: FirewallRecord;
  load_balancers: BalancerRecord;
}
export type Collection = keyof Records;
export type Collections = { [C in Collection]: Records[C][] };
export type Project = Collections & { volumes: Stored[]; actions: ActionRecord[] };

export interface HetznerState {
  format: 1;
  lastId: number;
  projects: Record<string, Project>;
}

export function emptyProject(): Project {
  const collections = {
    servers: [],
    ssh_keys: [],
    networks: [],
    placement_groups: [],
    firewalls: [],
    load_balancers: [],
  };
  return { ...collections, volumes: [], actions: [] };
}

export const isSelected = (selector: string, { labels }: { labels: Stored["labels"] }): boolean =>
  selects(parseSelector(selector), labels);

export const guards = ({ servers, selectors }: FirewallRecord, server: ServerRecord): boolean =>
  servers.includes(server.id) || selectors.some((selector) => isSelected(selector, server));

export function drop<T>(list: T[], item: T): void {
  if (list.includes(item)) list.splice(list.indexOf(item), 1);
}
