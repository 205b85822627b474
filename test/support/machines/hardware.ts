/** Loopback hosts behind a simulator's machines. */
import { Socket } from "node:net";
import { parse } from "yaml";
import { type Hardware, noHardware } from "../../../local/simulators/machines.ts";
import type { LoopbackHost } from "../hosts/host.ts";
import type { Fleet } from "../hosts/index.ts";

const CLOSED_PORT = 1;

/** By the public address. A vendor names no port, and only root could listen on 22, so this process is sent on. */
const routes = new Map<string, () => number>();
const connect = Socket.prototype.connect;
Socket.prototype.connect = function (this: Socket, options, ...rest) {
  const route = routes.get(options?.host);
  return connect.call(this, route ? { ...options, host: "127.0.0.1", port: route() } : options, ...rest);
};

let blocks = 0;

export interface LoopbackHardware extends Hardware {
  /** Of those that exist, the one whose name ends like this. */
  host(name: string): LoopbackHost;
  /** The names of the machines that were ever made, in order. */
  made: string[];
  /** The public addresses that were dialled while no machine had them. */
  strangers: string[];
  /** Is called with each new host before its SSH port opens. If it returns false, the port never does. */
  onBoot?: (host: LoopbackHost) => boolean | undefined;
  /** Gives each new host its `intercept`. */
  intercept?: (host: LoopbackHost) => LoopbackHost["intercept"];
  /** Is called before a machine goes. */
  onDestroy?: (host: LoopbackHost) => void;
  /** Hangs a machine that the vendor still shows as running, until it is restarted. */
  hang(name: string): Promise<void>;
}

export function loopbackHardware(fleet: Fleet): LoopbackHardware {
  const addresses = noHardware();
  // Worlds in one process must not share addresses.
  const block = 1 + (blocks++ % 250);
  const inBlock = (address: string) => address.replace("127.77.0.", `127.77.${block}.`);
  const hosts = new Map<string, LoopbackHost>();
  const holders = new Map<string, string>();
  const down = new Set<LoopbackHost>();

  async function setDown(host: LoopbackHost, isDown: boolean) {
    if (isDown === down.has(host)) return;
    down[isDown ? "add" : "delete"](host);
    for (const other of hosts.values()) blockDown(other);
    await (isDown ? host.powerOff() : host.powerOn());
  }
  const blockDown = (host: LoopbackHost) =>
    host.write("/etc/firewall", [...down].map(({ privateAddress }) => `${privateAddress} * drop\n`).join(""));

  const hardware: LoopbackHardware = {
    isQuick: true,
    made: [],
    strangers: [],
    host: (name) => [...hosts.values()].find(({ hostname }) => hostname.endsWith(name))!,
    hang: (name) => setDown(hardware.host(name), true),
    async boot(order) {
      const host = fleet.addHost({ hostname: order.name });
      hosts.set(order.id, host);
      hardware.made.push(order.name);
      host.intercept = hardware.intercept?.(host);
      blockDown(host);
      host.seed(parse(order.userData).ssh_keys.ed25519_private, order.sshKeys);
      if (hardware.onBoot?.(host) !== false) await host.setReachable(true);
      const publicAddress = inBlock((await addresses.boot(order)).publicAddress);
      holders.set(publicAddress, order.id);
      routes.set(publicAddress, () => {
        const holder = hosts.get(holders.get(publicAddress)!);
        if (!holder) hardware.strangers.push(publicAddress);
        return holder?.port || CLOSED_PORT;
      });
      return { publicAddress, privateAddress: host.privateAddress };
    },
    setPower: (id, isOn) => setDown(hosts.get(id)!, !isOn),
    async destroy(id) {
      const host = hosts.get(id);
      if (!host) return;
      hardware.onDestroy?.(host);
      hosts.delete(id);
      await addresses.destroy(id);
      await setDown(host, true);
    },
    balance: async (...request) => inBlock(await addresses.balance(...request)),
    destroyBalancer: addresses.destroyBalancer,
  };
  return hardware;
}
