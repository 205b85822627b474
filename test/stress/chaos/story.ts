import { isDeepStrictEqual } from "node:util";
import { isProtected, type ResourceRecord } from "../../../lambdas/engine/records.ts";
import { stateOf } from "../../../lambdas/engine/state.ts";
import { decodeVersioned } from "../../../lambdas/engine/store/documents.ts";
import { CPLN_TOKEN } from "../../../local/simulators/controlplane/index.ts";
import { SIMULATOR_TOKEN } from "../../../local/simulators/digitalocean/index.ts";
import { isFinished, type ResourceView } from "../../../schemas/api/bodies.ts";
import { DAY, HOUR, MINUTE } from "../../support/clock.ts";
import type { Network } from "./network.ts";
import { Operator } from "./operator.ts";
import type { Dice, Scheduler } from "./scheduler.ts";
import type { Service } from "./service.ts";
import { cluster, INLINE_SECRET, k0s, mk8s, type Subject, secret } from "./subjects.ts";
import type { Witness } from "./witness.ts";

const OPERATORS = 3;
const MOVES_EACH = 16;
/** Failures that only a person can mend. Any other is the network's, and must pass with it. */
const LASTING = ["Protected", "ClusterVanished"];

/** One run: a storm, the calm after it, and what must then be true. */
export class Story {
  private readonly subjects: Subject[];
  private readonly operator: Operator;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly dice: Dice,
    private readonly network: Network,
    private readonly service: Service,
    private readonly witness: Witness,
  ) {
    const second = witness.fleet.hosts.length > 0 ? k0s(witness.fleet) : dice.pick(secret, secret, mk8s);
    this.subjects = [cluster, second];
    this.operator = new Operator(scheduler, dice, network, service, witness, this.subjects);
  }

  async tell(): Promise<void> {
    await this.storm();
    await this.calm();
    await this.checkPromises();
    // Long enough for tidying to remove what it takes for unused.
    await this.sweep(2, 8 * DAY);
    if (this.witness.overtaken.size === 0) {
      for (const subject of this.subjects) this.checkOutcome(subject);
      for (const subject of this.subjects) await this.checkPlan(subject);
      for (const id of this.witness.order.rollouts.keys())
        await this.operator.send("POST", `rollouts/${id}/cancellation`);
      // A deletion that is blocked would otherwise go through as soon as its way is clear.
      for (const { ref } of this.subjects) await this.operator.send("POST", `cancellations/${ref}`, {});
      await this.service.idle();
      const documents = this.subjects.map((subject) => subject.draw(this.dice));
      for (const [index, subject] of this.subjects.entries()) await this.checkRecovers(subject, documents[index]!);
      for (const [index, subject] of this.subjects.entries()) await this.checkQuiet(subject, documents[index]!);
      for (const subject of this.subjects) await this.checkRemovable(subject);
    }
    this.checkSecrets();
  }

  private async storm(): Promise<void> {
    const { scheduler, dice, service, network } = this;
    let isRaging = true;
    const schedule = async () => {
      while (isRaging) {
        service.tick();
        if (network.strikes("event", "the schedule fires twice")) service.tick();
        await scheduler.sleep(5 * MINUTE);
      }
    };
    const operator = async () => {
      for (let moves = 0; moves < MOVES_EACH; moves++) {
        await this.operator.move(dice.pick(cluster, ...this.subjects));
        await scheduler.sleep(dice.upTo(dice.pick(100, 3000, 20_000, MINUTE, 12 * MINUTE)));
      }
    };
    void schedule();
    await Promise.all(Array.from({ length: OPERATORS }, operator));
    isRaging = false;
  }

  /** With the faults gone and the pauses lifted, the sweep alone must finish everything. */
  private async calm(): Promise<void> {
    const { scheduler, service } = this;
    scheduler.note("the faults end");
    this.network.heal();
    await service.idle();
    // Only where there is one, because lifting a pause also restarts abandoned work.
    for (const scope of [...this.witness.pauses.keys()]) await this.operator.send("DELETE", `pauses/${scope}`);
    // Leases, backoffs and countdowns run out one after another.
    await this.sweep(6, 2 * HOUR);
  }

  private async sweep(times: number, interval: number): Promise<void> {
    for (let done = 0; done < times; done++) {
      await this.scheduler.sleep(interval);
      this.service.tick();
      await this.service.idle();
    }
  }

  private async checkPromises(): Promise<void> {
    const { witness, service } = this;
    for (const id of witness.promised) {
      const { status, body } = await service.api.request("GET", `/v1/operations/${id}`);
      const hasEnded = status === 200 && witness.queued.has(id) && isFinished(body);
      witness.require(hasEnded, "Nothing lost", `${witness.nameOf(id)} is ${body.state ?? "unknown"}`);
    }
    for (const { state } of witness.order.rollouts.values())
      witness.require(state !== "Running", "Nothing lost", "a rollout never ends");
  }

  private checkOutcome(subject: Subject): void {
    const { witness } = this;
    const { ref } = subject;
    const [resource, asked, live] = [witness.resources.get(ref), witness.asked.get(ref), subject.live(witness)];
    const isOwned = live.length <= 1 && live.every(({ mark }) => resource && mark.includes(resource.uid));
    witness.require(isOwned, "Nothing twice or unowned", `${ref} has ${JSON.stringify(live)}`);
    if (resource === undefined) {
      const isWanted = asked?.operation.type === "apply" && !asked.isCancelled;
      witness.require(!isWanted, "Nothing lost", `${ref} is gone`);
      return;
    }

    const { desired, generation, status } = resource;
    const standing = `${ref} is ${status.phase}: ${status.message}`;
    const { intent, revision } = asked!.operation.desired;
    const isAsAsked = asked!.isCancelled || (desired.intent === intent && desired.revision === revision);
    witness.require(isAsAsked && status.generation === generation, "Nothing lost", `${standing}, for another request`);
    if (status.phase === "Ready") {
      const { spec } = decodeVersioned<{ spec: unknown }>(witness.documents.get(desired.revision)!);
      const matches = desired.intent === "apply" && isDeepStrictEqual(live[0]?.fields, subject.wanted(spec, witness));
      witness.require(matches, "Nothing lost", `${standing}, but has ${JSON.stringify(live)}`);
      return;
    }
    const code = status.failure?.code ?? "";
    const waitsForAPerson =
      status.phase === "AwaitingApproval" ||
      (status.phase === "Drifted" && subject === cluster && this.operator.hasVanished) ||
      (code === "Blocked" && this.isBlocked(resource)) ||
      (status.phase === "Failed" && (code === "Cancelled" ? asked!.isCancelled : LASTING.includes(code)));
    witness.require(waitsForAPerson, "Nothing lost", standing);
  }

  /** Whether the other subject still stands in its way. */
  private isBlocked({ uid, desired }: ResourceRecord): boolean {
    const other = [...this.witness.resources.values()].find((each) => each.uid !== uid);
    if (desired.intent === "apply") return !(other && stateOf(other).isInPlace);
    const [wanted] = Object.values(desired.after ?? {});
    const isUsed = Boolean(other?.desired.relations ?? other?.applied?.relations);
    return (
      isUsed || (wanted !== undefined && !(other && stateOf(other).isInPlace && other.desired.revision === wanted))
    );
  }

  private writes(): number {
    const { digitalOcean, controlPlane, hostWrites } = this.witness;
    return digitalOcean.writes().length + controlPlane.writes().length + hostWrites;
  }

  /** Whatever state the storm has left, an apply of the specs that it knows does nothing that its plan did not show. */
  private async checkPlan(subject: Subject): Promise<void> {
    const { witness, service, operator } = this;
    const { desired, applied } = witness.resources.get(subject.ref) ?? {};
    for (const revision of new Set([applied?.revision, desired?.revision].filter((each) => each !== undefined))) {
      const before = this.writes();
      if (!(await operator.applyIfNoChanges(subject, decodeVersioned(witness.documents.get(revision)!)))) continue;
      await service.idle();
      witness.require(this.writes() === before, "The whole truth", `${subject.ref} is changed after "no changes"`);
    }
  }

  /** Whatever the storm has left, a spec can be applied. */
  private async checkRecovers(subject: Subject, document: object): Promise<void> {
    const { witness } = this;
    const { ref } = subject;
    // Protection is lifted by an apply of its own.
    const { desired, applied } = witness.resources.get(ref) ?? {};
    if (desired && isProtected(desired))
      await this.seeThrough("PUT", ref, this.unprotected(subject, (applied ?? desired).revision));
    await this.seeThrough("PUT", ref, document);
    const status = witness.resources.get(ref)?.status;
    witness.require(status?.phase === "Ready", "Nothing lost", `${ref} does not recover: ${status?.message}`);
    this.checkOutcome(subject);
  }

  private async checkQuiet(subject: Subject, document: object): Promise<void> {
    const { witness, service } = this;
    const { ref } = subject;
    const before = this.writes();
    await this.seeThrough("PUT", ref, document);
    await this.seeThrough("PUT", `${ref}?dryRun=true`, subject.draw(this.dice));
    await this.operator.send("POST", `checks/${ref}`);
    await service.idle();
    await this.sweep(1, MINUTE);
    witness.require(this.writes() === before, "Quiet", `something is written after ${ref} had converged`);
  }

  private unprotected(subject: Subject, revision: string): object {
    const stored = decodeVersioned<{ spec: object }>(this.witness.documents.get(revision)!);
    return {
      ...stored,
      spec: subject.inPlace?.(stored.spec, this.witness) ?? stored.spec,
      policy: undefined,
      dependsOn: undefined,
    };
  }

  private async checkRemovable(subject: Subject): Promise<void> {
    const { witness } = this;
    const { ref } = subject;
    await this.seeThrough("DELETE", ref);
    const left = [witness.resources.get(ref)?.status.message ?? [], subject.live(witness)].flat();
    witness.require(left.length === 0, "Nothing twice or unowned", `${ref} leaves ${JSON.stringify(left)}`);
  }

  private async seeThrough(method: string, ref: string, document?: object): Promise<void> {
    const { api, idle } = this.service;
    await this.operator.send(method, `resources/${ref}`, document);
    await idle();
    const { body } = await api.request("GET", `/v1/resources/${ref.split("?")[0]}`);
    const actions = (body as Partial<ResourceView>).status?.awaiting?.map(({ key }) => key);
    if (actions) await this.operator.sendApproval(ref, body, actions);
    await idle();
  }

  private checkSecrets(): void {
    const { witness } = this;
    const { digitalOcean, controlPlane, disclosed } = witness;
    const text = disclosed.join("\n");
    const minted = [...digitalOcean.mintedTokens(), ...controlPlane.mintedKeys()];
    for (const value of [INLINE_SECRET, SIMULATOR_TOKEN, CPLN_TOKEN, ...minted]) {
      witness.require(!text.includes(value), "Secrets", `${value} is outside the secret store`);
    }
    const kubeconfigs = [...witness.secrets.keys()].filter((name) => name.startsWith("kubeconfigs/"));
    const owned = [...witness.resources.values()].map(({ uid }) => `kubeconfigs/${uid}`);
    witness.require(
      kubeconfigs.every((name) => owned.includes(name)),
      "Nothing twice or unowned",
      "a kubeconfig is left",
    );
  }
}
