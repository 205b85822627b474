import type { Hardware } from "../machines.ts";
import type { BalancerRecord, ServerRecord } from "./state.ts";

/** Makes the hardware follow the records. The calls for one server or balancer run in order. */
export class Rack {
  /** What the hardware has thrown. No request waits for it, so it is kept for the simulator's end. */
  readonly failures: unknown[] = [];
  private readonly queues = new Map<number, Promise<void>>();

  constructor(private readonly hardware: Hardware) {}

  isBusy({ id }: { id: number }): boolean {
    return this.queues.has(id);
  }

  async settle(): Promise<void> {
    while (this.queues.size > 0) await Promise.all(this.queues.values());
  }

  boot(server: ServerRecord): void {
    const { id, name, userData, sshKeys, privateAddress } = server;
    this.run(id, async () => {
      Object.assign(server, await this.hardware.boot({ id: String(id), name, userData, sshKeys, privateAddress }));
    });
  }

  setPower(server: ServerRecord, isOn: boolean): Promise<void> {
    if (server.isOn === isOn) return Promise.resolve();
    server.isOn = isOn;
    return this.run(server.id, () => this.hardware.setPower(String(server.id), isOn));
  }

  destroy({ id }: ServerRecord): Promise<void> {
    return this.run(id, () => this.hardware.destroy(String(id)));
  }

  balance(balancer: BalancerRecord): Promise<void> {
    const ports = balancer.services.map((service) => service.listen_port);
    const targets = balancer.targets.map(({ id }) => String(id));
    return this.run(balancer.id, async () => {
      balancer.publicAddress = await this.hardware.balance(String(balancer.id), ports, targets);
    });
  }

  destroyBalancer({ id }: BalancerRecord): Promise<void> {
    return this.run(id, () => this.hardware.destroyBalancer(String(id)));
  }

  private run(id: number, call: () => Promise<void>): Promise<void> {
    const queue: Promise<void> = (this.queues.get(id) ?? Promise.resolve())
      .then(call)
      .catch((error: unknown) => void this.failures.push(error))
      .then(() => void (this.queues.get(id) === queue && this.queues.delete(id)));
    this.queues.set(id, queue);
    return queue;
  }
}
