import type { Ports } from "../../../../engine/ports.ts";
import type { ActResult } from "../../../../engine/provider.ts";
import type { Driver, Scope, Things } from "../../../../vendors/machines/driver.ts";
import type { HostActContext } from "../../context.ts";
import type { ClusterTarget } from "../../memo.ts";
import type { MachinesMemo } from "../memo.ts";

type Change = (memo: MachinesMemo) => MachinesMemo;

const LIST_LIFE = 2000;

export interface Surroundings {
  target: ClusterTarget;
  context: HostActContext;
  vault: Ports["vault"];
  driver: Driver;
  scope: Scope;
  serviceRanges: string[];
  /** Observes again, and says what is unhealthy. */
  findTrouble(): Promise<string | undefined>;
}

/** What the actions of one step share. */
export class MachineSession {
  #waiting: Change[] = [];
  #writes: Promise<void> = Promise.resolve();
  #listing: { at: number; machines: Promise<Things["machine"][]> } | undefined;

  constructor(
    readonly around: Surroundings,
    public memo: MachinesMemo,
  ) {}

  /** Thirty machines that are made side by side would otherwise fight over one record, so changes share a write. */
  remember(change: Change): Promise<void> {
    this.#waiting.push(change);
    if (this.#waiting.length > 1) return this.#writes;
    const write = async (): Promise<void> => {
      const changes = this.#waiting.splice(0);
      const changed = changes.reduce((memo, each) => each(memo), this.memo);
      await this.around.context.remember((memo) => ({ ...memo, machines: changed }));
      this.memo = changed;
    };
    this.#writes = this.#writes.then(write, write);
    return this.#writes;
  }

  /** They share their polls too. */
  listMachines(): Promise<Things["machine"][]> {
    const now = this.around.context.clock.now();
    if (!this.#listing || now - this.#listing.at >= LIST_LIFE)
      this.#listing = { at: now, machines: this.around.driver.list("machine") };
    return this.#listing.machines;
  }
}

export function waiting(note: string, retryAfterSeconds = 3, checkpoint?: string): ActResult {
  return { status: "waiting", retryAfterSeconds, note, checkpoint };
}
