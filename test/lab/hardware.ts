import type { Hardware } from "../../local/simulators/machines.ts";
import { Balancer } from "./balancer.ts";
import { CNI_FILES } from "./cluster-settings.ts";
import { Container } from "./container.ts";
import type { LabK0s } from "./k0s.ts";

const SEED = "/var/lib/cloud/seed/nocloud";

/** Real hosts behind a simulator's machines. Each has only what cloud-init makes of the order, and one address for both networks. */
export function labHardware(k0s: LabK0s): Hardware & { stop(): Promise<void> } {
  const containers = new Map<string, Container>();
  let balancer: Balancer | undefined;
  const powerOff = async (container: Container) => {
    await container.powerOff();
    k0s.notePowerCut?.(container);
  };
  const hardware = {
    async boot({ id, name, userData, sshKeys }) {
      const container = new Container();
      containers.set(id, container);
      const { files, nspawnArguments } = k0s.furnish(container, name);
      const seed = {
        [`${SEED}/user-data`]: userData,
        [`${SEED}/meta-data`]: JSON.stringify({ "instance-id": id, "local-hostname": name, "public-keys": sshKeys }),
        "/etc/hosts": `127.0.0.1 localhost\n${container.address} ${name}\n`,
      };
      await container.boot({
        files: { ...CNI_FILES, ...files, ...seed },
        nspawnArguments,
        without: ["/etc/cloud/cloud-init.disabled"],
      });
      return { publicAddress: container.address, privateAddress: container.address };
    },
    setPower: async (id, isOn) => (isOn ? containers.get(id)!.powerOn() : powerOff(containers.get(id)!)),
    async destroy(id) {
      const container = containers.get(id)!;
      containers.delete(id);
      await powerOff(container);
      await container.destroy();
    },
    async balance(_id, ports, targets) {
      if (balancer === undefined) {
        balancer = new Balancer();
        await balancer.start(ports);
      }
      balancer.targets = targets.flatMap((id) => containers.get(id)?.address ?? []);
      return balancer.address;
    },
    async destroyBalancer() {
      await balancer?.stop();
      balancer = undefined;
    },
  } satisfies Hardware;
  const stop = async () =>
    void (await Promise.all([hardware.destroyBalancer(), ...[...containers.keys()].map(hardware.destroy)]));
  return { ...hardware, stop };
}
