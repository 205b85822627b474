// What stands behind a simulator's machines and balancers. A test can put real hosts there.

export interface MachineOrder {
  id: string;
  name: string;
  userData: string;
  /** The public keys that the request names. */
  sshKeys: string[];
  /** The one that the vendor would give it. Hosts that have their own may pass it over. */
  privateAddress: string;
}

export interface Hardware {
  /** Its calls take a moment, so a request waits for those under way. A clock that skips would run far ahead of them. */
  isQuick?: boolean;
  /** The simulator shows the machine as running only once this has settled. */
  boot(order: MachineOrder): Promise<{ publicAddress: string; privateAddress: string }>;
  setPower(id: string, isOn: boolean): Promise<void>;
  destroy(id: string): Promise<void>;
  /** Gives the address. It is called again whenever the targets, which are machines' IDs, change. */
  balance(balancerId: string, ports: number[], targets: string[]): Promise<string>;
  destroyBalancer(balancerId: string): Promise<void>;
}

/** Addresses on loopback, at which nothing of the machine answers. Like a vendor, it hands a freed one out again. */
export function noHardware(): Hardware {
  const addresses = new Map<string, string>();
  const addressOf = (id: string): string => {
    const taken = new Set(addresses.values());
    for (let number = 1; !addresses.has(id); number++) {
      const address = `127.77.${number >> 8}.${number % 256}`;
      if (!taken.has(address)) addresses.set(id, address);
    }
    return addresses.get(id) ?? "";
  };
  const free = async (id: string): Promise<void> => void addresses.delete(id);
  return {
    boot: async ({ id, privateAddress }) => ({ publicAddress: addressOf(id), privateAddress }),
    setPower: async () => {},
    destroy: free,
    balance: async (id) => addressOf(`balancer ${id}`),
    destroyBalancer: (id) => free(`balancer ${id}`),
  };
}

/** What tests can do to a simulated vendor of machines, and see of it. */
export interface MachineControls {
  /** Everything in the account, each as `SORT NAME`, such as `machine edge-1a2b3c-web-2`. */
  inventory(): string[];
  machines(): { id: string; name: string; size: string; isOn: boolean; placementId?: string; userData: string }[];
  /** The TCP ports that a machine's firewalls open to the outside, with their sources. */
  openingsOf(name: string): { port: number; sources: string[] }[];
  /** The names of the machines that the first balancer has as targets. */
  balanced(): string[];
  /** With `forGood`, it does not start again. */
  powerOff(name: string, options?: { forGood?: boolean }): Promise<void>;
  /** Deletes a thing, as a person in the vendor's console would. */
  remove(sort: "machine" | "balancer" | "firewall", name: string): Promise<void>;
  /** Opens a port to everyone in the first firewall, as such a person might. */
  openPort(port: number): void;
  /** While it is set, these sizes are listed but cannot be had. */
  setSoldOut(sizes: string[]): void;
  /** What a cloud controller manager and a CSI driver would make: a balancer in its network, and an attached volume. */
  plantLeftovers(machineName: string): void;
}
