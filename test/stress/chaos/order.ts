import type { OperationRecord, ResourceRecord } from "../../../lambdas/engine/records.ts";
import type { Member, RolloutRecord } from "../../../lambdas/engine/rollouts/records.ts";
import { stateOf } from "../../../lambdas/engine/state.ts";
import { decodeVersioned } from "../../../lambdas/engine/store/documents.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { callers } from "./network.ts";
import type { Witness } from "./witness.ts";

/** What had been so when a request arrived. Only what still is when it is stored can be held against it. */
export interface Standing {
  /** As `ROLLOUT REF`. */
  held: string[];
  /** The set's changes that have yet to succeed, as `REF REVISION`. */
  open: string[];
}

const changeOf = (resource: Parameters<typeof formatRef>[0], revision?: string) => `${formatRef(resource)} ${revision}`;

/** Judges the order of work among resources: dependencies, prunings and the waves of rollouts. */
export class Order {
  readonly rollouts = new Map<string, RolloutRecord>();
  /** Every change that has succeeded. */
  private readonly applied = new Set<string>();
  /** Operations that have had to wait for another resource ever since they were queued. */
  private readonly hindered = new Map<string, OperationRecord>();
  /** The changes that a pruning comes after, by its resource and by each of its operations. */
  private readonly comesAfter = new Map<string, string[]>();

  constructor(private readonly witness: Witness) {}

  standing(): Standing {
    const { resources } = this.witness;
    const open = [...resources.values()].filter(
      (each) => each.desired.set && each.desired.intent === "apply" && !stateOf(each).isInPlace,
    );
    const held = [...this.rollouts.values()]
      .filter(({ state }) => state !== "Succeeded" && state !== "Cancelled")
      .flatMap((rollout) =>
        this.wavesOf(rollout)
          .slice(rollout.wavesSubmitted)
          .flat()
          .flatMap(({ resource, desired, upToDate }) => {
            const stored = [...resources.values()].find((each) => formatRef(each) === formatRef(resource));
            const isAsPlanned =
              (stored?.uid ?? "") === resource.uid && (stored?.generation ?? 0) === resource.generation;
            if (upToDate || !isAsPlanned || stored?.rollout?.id === rollout.id) return [];
            // After a halt, the files may go back to the stored spec.
            const mayRevert = rollout.state === "Halted" && stored?.desired.revision !== desired.revision;
            return `${rollout.id} except ${mayRevert ? stored?.desired.revision : "none"} ${formatRef(resource)}`;
          }),
      );
    return { held, open: open.map((each) => changeOf(each, each.desired.revision)) };
  }

  wavesOf({ members }: RolloutRecord): Member[][] {
    return decodeVersioned(this.witness.documents.get(members)!);
  }

  /** Comes before the witness takes in the write that queues it. */
  onQueued(operation: OperationRecord, resource: ResourceRecord): void {
    const { name: request, standing: then } = callers.getStore()!.invocation;
    const ref = formatRef(resource);
    const lasting = (what: keyof Standing) => this.standing()[what].filter((each) => then?.[what].includes(each));
    this.hindered.set(operation.id, operation);

    if (request.startsWith("PUT /v1/resources")) {
      const isHeld = lasting("held").some(
        (each) => each.endsWith(` ${ref}`) && !each.includes(`except ${operation.desired.revision}`),
      );
      this.witness.require(!isHeld, "In order", `${request} goes ahead of a rollout`);
    }
    if (request.startsWith("DELETE /v1/resources") || operation.requestedBy === "policy.ttl") {
      const open = request.includes("set=") ? lasting("open") : [];
      this.comesAfter.set(
        ref,
        open.filter((change) => !change.startsWith(`${ref} `)),
      );
    }
    if (operation.type === "delete") this.comesAfter.set(operation.id, this.comesAfter.get(ref) ?? []);
    if (request === "advanceRollout") {
      const waves = this.wavesOf(this.rollouts.get(resource.rollout!.id)!);
      const own = waves.findIndex((wave) => wave.some((member) => formatRef(member.resource) === ref));
      const earlier = waves.slice(0, own).flat();
      const havePassed = earlier.every((member) =>
        this.applied.has(changeOf(member.resource, member.desired.revision)),
      );
      this.witness.require(havePassed, "In order", `${ref} is rolled out before an earlier wave`);
    }
  }

  onResource(resource: ResourceRecord | undefined): void {
    if (resource?.applied) this.applied.add(changeOf(resource, resource.applied.revision));
    for (const [id, operation] of this.hindered) if (!this.isHindered(operation)) this.hindered.delete(id);
  }

  /** It makes its resource, or destroys it. */
  onTurningPoint({ id }: OperationRecord, what: string): void {
    this.witness.require(!this.hindered.has(id), "In order", `${what} does not wait for a dependency`);
    const isEarly = this.comesAfter.get(id)?.some((change) => !this.applied.has(change));
    this.witness.require(!isEarly, "In order", `${what} prunes before the rest has succeeded`);
  }

  private isHindered({ type, resource, desired }: OperationRecord): boolean {
    const all = [...this.witness.resources.values()];
    if (type === "delete") {
      return all.some((user) =>
        [user.desired, user.applied].some((each) => each?.relations?.dependsOn.includes(formatRef(resource))),
      );
    }
    return (desired.relations?.dependsOn ?? []).some(
      (ref) => !all.some((each) => formatRef(each) === ref && stateOf(each).isInPlace),
    );
  }
}
