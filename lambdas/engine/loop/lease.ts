import { MINUTE } from "../clock.ts";
import { LeaseLostError, PausedError } from "../errors.ts";
import { isPaused } from "../pause.ts";
import type { Ports, RunInput } from "../ports.ts";
import type { Lease, OperationRecord, QueueEntry, ResourceRecord, StoredOutcome } from "../records.ts";

/** Outlasts the longest step (15 minutes) and the wait that may follow it. Each step renews it. */
const LEASE = 20 * MINUTE;

export function newLease(runId: string, now: number): Lease {
  return { runId, expiresAt: now + LEASE };
}

export function withLease(resource: ResourceRecord, lease: Lease): ResourceRecord {
  return resource.active ? { ...resource, active: { ...resource.active, lease } } : resource;
}

/** Leaves the operation in place for the next run to claim. */
export function withLeaseVoided(resource: ResourceRecord): ResourceRecord {
  return withLease(resource, { runId: "", expiresAt: 0 });
}

/** A run's lease on its operation. Every write of the run goes through here, and fails once the lease is lost. */
export class OperationLease {
  private constructor(
    private readonly ports: Ports,
    private readonly runId: string,
    public operation: OperationRecord,
  ) {}

  static async of(ports: Ports, { operationId, runId }: RunInput): Promise<OperationLease> {
    const operation = await ports.store.operations.get(operationId);
    if (operation?.run?.id !== runId) throw new LeaseLostError();
    return new OperationLease(ports, runId, operation);
  }

  renew(): Promise<ResourceRecord> {
    return this.updateResource((resource) => withLease(resource, newLease(this.runId, this.ports.clock.now())));
  }

  /** Lets any other run take over. If none has by its next step, this one renews the lease and goes on. */
  async letExpire(): Promise<void> {
    await this.updateResource((resource) => withLease(resource, { runId: this.runId, expiresAt: 0 }));
  }

  async confirm(): Promise<void> {
    this.#held(await this.ports.store.resources.get(this.operation.resource));
  }

  /** Comes before each call that may change something outside. Returns the request to cancel, if there is one. */
  async checkPauseAndCancel(): Promise<QueueEntry["cancel"]> {
    const resource = this.#held(await this.ports.store.resources.get(this.operation.resource));
    if (await isPaused(this.ports, resource)) throw new PausedError();
    return resource.active?.cancel;
  }

  async updateResource(change: (resource: ResourceRecord) => ResourceRecord): Promise<ResourceRecord> {
    return this.#held(
      await this.ports.store.resources.update(this.operation.resource, (current) => change(this.#held(current))),
    );
  }

  /** The run's last write: `change` must give up the lease, and may delete the resource. */
  release(
    change: (resource: ResourceRecord) => Promise<ResourceRecord | undefined>,
  ): Promise<ResourceRecord | undefined> {
    return this.ports.store.resources.update(this.operation.resource, (current) => change(this.#held(current)));
  }

  async updateOperation(
    change: Partial<Pick<OperationRecord, "plan" | "steps" | "run" | "outcome" | "hasPassedGuards">>,
  ): Promise<void> {
    await this.ports.store.operations.update(this.operation.id, (current) => {
      if (current?.run?.id !== this.runId) throw new LeaseLostError();
      this.operation = { ...current, ...change };
      return this.operation;
    });
  }

  conclude(
    outcome: Omit<StoredOutcome, "finishedAt">,
    change: Partial<Pick<OperationRecord, "plan" | "steps">> = {},
  ): Promise<void> {
    return this.updateOperation({ ...change, outcome: { ...outcome, finishedAt: this.ports.clock.now() } });
  }

  #held(resource: ResourceRecord | undefined): ResourceRecord {
    if (resource?.active?.lease.runId !== this.runId) throw new LeaseLostError();
    return resource;
  }
}
