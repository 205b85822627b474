import type { Operation, ResourceView } from "../../../schemas/api/bodies.ts";
import { actionsOf } from "../../../schemas/api/plan.ts";
import type { Document } from "../../support/api.ts";
import { MINUTE } from "../../support/clock.ts";
import type { Network } from "./network.ts";
import type { Dice, Scheduler } from "./scheduler.ts";
import type { Service } from "./service.ts";
import { cluster, type Subject } from "./subjects.ts";
import { AFTER_NO_CHANGES, type Witness } from "./witness.ts";

const PROTECTED = { protect: true };
const EXPIRING = { ttl: "10m" };

/** Keys and ports differ from one run of a seed to the next. */
const withoutNoise = (key: string, value: unknown) => (key === "ssh" || key === "previews" ? undefined : value);

/** What people do to the subjects, as the dice have it. */
export class Operator {
  hasVanished = false;
  /** Pauses, cancellations and rollouts hold so much back that some runs have few or none. */
  private readonly zeal: { pause: number; cancel: number; rollOut: number };
  private readonly policies: object[];
  private readonly hasDependency: boolean;
  private readonly lastDrawn = new Map<Subject, Document>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly dice: Dice,
    private readonly network: Network,
    private readonly service: Service,
    private readonly witness: Witness,
    private readonly subjects: Subject[],
  ) {
    this.policies = dice.pick<object[]>([PROTECTED], [EXPIRING], [PROTECTED, EXPIRING]);
    this.zeal = { pause: dice.pick(0, 1, 1, 2), cancel: dice.pick(0, 1, 1, 2), rollOut: dice.pick(0, 1, 3) };
    this.hasDependency = dice.chance(0.5);
  }

  /** Often the last spec again, so that only its labels or policy differ, or nothing does. */
  draw(subject: Subject): Document {
    const { dice } = this;
    const last = this.lastDrawn.get(subject);
    if (last && dice.chance(0.15)) return last;
    const drawn = last && dice.chance(0.2) ? last : subject.draw(dice);
    const document = {
      ...drawn,
      metadata: {
        ...drawn.metadata,
        labels: { wave: subject === cluster ? "first" : "last", team: dice.pick("a", "a", "b") },
      },
      policy: dice.chance(0.3) ? dice.pick(...this.policies) : undefined,
      dependsOn: this.hasDependency && subject !== cluster && dice.chance(0.8) ? [cluster.ref] : undefined,
    };
    this.lastDrawn.set(subject, document);
    return document;
  }

  move(subject: Subject): Promise<unknown> {
    const { dice, scheduler } = this;
    const { ref } = subject;
    const moves: [number, () => Promise<unknown>][] = [
      [7, () => this.change("PUT", `${ref}?set=fleet`, this.draw(subject))],
      [2, () => this.change("DELETE", ref)],
      [2, () => this.prune(subject)],
      [this.zeal.rollOut, () => this.rollOut()],
      [this.zeal.rollOut, () => this.steerRollout()],
      [4, () => this.approve(ref)],
      [this.zeal.cancel, () => this.cancel(ref)],
      [2, () => this.send("POST", `checks/${ref}`)],
      [1, () => this.send("POST", "sweeps", { resources: this.subjects.map((each) => each.ref) })],
      [3, () => this.applyIfNoChanges(subject, this.draw(subject))],
      [this.zeal.pause, () => this.pauseAWhile(ref)],
      [
        1,
        async () => {
          const isOutage = dice.chance(0.5);
          scheduler.note(isOutage ? "the providers go down" : `someone meddles with ${ref}`);
          if (isOutage) return this.network.startOutage(dice.upTo(25 * MINUTE));
          await new Promise((done) => scheduler.after(0, async () => done(await subject.meddle(this.witness))));
          this.hasVanished ||= subject === cluster;
        },
      ],
    ];
    return dice.pick(...moves.flatMap(([weight, move]) => Array<typeof move>(weight).fill(move)))();
  }

  async send(method: string, path: string, body?: object, headers?: object) {
    const { scheduler, service } = this;
    scheduler.note(`${method} ${path} ${JSON.stringify(body, withoutNoise) ?? ""}`);
    const reply = await service.api.request(method, `/v1/${path}`, body, headers);
    scheduler.note(`${method} ${path} -> ${reply.status} ${reply.body?.code ?? ""}`);
    return reply;
  }

  /** Then the operator sees it through, or has second thoughts while it runs, which is where the races are. */
  private async change(method: string, target: string, document?: object): Promise<void> {
    const { dice, scheduler, zeal } = this;
    const ref = target.split("?")[0]!;
    await this.send(method, `resources/${target}`, document);
    for (let polls = 0; polls < 12 && dice.chance(0.9); polls++) {
      await scheduler.sleep(dice.upTo(dice.pick(300, 3000, 10_000)));
      const cancels = dice.chance(0.04 * zeal.cancel);
      if (cancels) await this.cancel(ref);
      if (dice.chance(0.03 * zeal.pause)) await this.pauseAWhile(ref);
      if (dice.chance(cancels ? 0.4 : 0.04)) await this.send(method, `resources/${target}`, document);
      if (!(await this.approve(ref))) return;
    }
  }

  /** As `apply --prune --no-wait` does when the subject's file is gone. */
  private async prune(subject: Subject): Promise<void> {
    const other = this.subjects.find((each) => each !== subject)!;
    const { status } = await this.send("PUT", `resources/${other.ref}?set=fleet`, this.draw(other));
    if (status === 202) await this.change("DELETE", `${subject.ref}?set=fleet`);
  }

  /** Undefined unless it succeeds within a minute or so. */
  private async preview({ ref }: Subject, document: object): Promise<Operation | undefined> {
    let reply = await this.send("PUT", `resources/${ref}?set=fleet&dryRun=true`, document);
    for (let polls = 0; polls < 20 && reply.body?.state === "Running"; polls++) {
      await this.scheduler.sleep(3000);
      reply = await this.service.api.request("GET", `/v1/operations/${reply.body.id}`);
    }
    return reply.body?.state === "Succeeded" ? reply.body : undefined;
  }

  /** Returns whether the plan had no action. The witness then sees to it that the record stays as it is. */
  async applyIfNoChanges(subject: Subject, document: object): Promise<boolean> {
    const preview = await this.preview(subject, document);
    if (preview === undefined || preview.leftTo || actionsOf(preview.plan!).length > 0) return false;
    const condition = { "If-Match": `"${preview.resource.uid}:${preview.resource.generation}"` };
    await this.send("PUT", `resources/${subject.ref}?set=fleet${AFTER_NO_CHANGES}`, document, condition);
    return true;
  }

  private async rollOut(): Promise<void> {
    const previews: string[] = [];
    for (const subject of this.subjects) {
      const preview = await this.preview(subject, this.draw(subject));
      if (preview === undefined) return;
      previews.push(preview.id);
    }
    const pace = { waves: ["wave=first", "100%"], soak: this.dice.pick("0s", "3m") };
    const { status, body } = await this.send("POST", "rollouts", { ...pace, previews });
    if (status === 202 && this.dice.chance(0.8)) await this.approveRollout(body.id);
  }

  private async steerRollout(): Promise<void> {
    const id = [...this.witness.order.rollouts.keys()].at(-1);
    const way = this.dice.pick("approval", "cancellation", "cancellation", "resumption");
    if (id) await (way === "approval" ? this.approveRollout(id) : this.send("POST", `rollouts/${id}/${way}`));
  }

  private async approveRollout(id: string): Promise<void> {
    const { order, approvals } = this.witness;
    for (const { resource, destructive } of order.wavesOf(order.rollouts.get(id)!).flat()) {
      // A spec that is stored already gets no new generation.
      for (const generation of [resource.generation, resource.generation + 1])
        approvals.push({ uid: resource.uid, generation, actions: destructive.map(({ key }) => key) });
    }
    await this.send("POST", `rollout-approvals/${id}`);
  }

  private cancel(ref: string) {
    return this.send("POST", `cancellations/${ref}`, { now: this.dice.chance(0.3) });
  }

  /** The approval may be outdated when it is sent, or leave an action out. Returns whether more is to come. */
  private async approve(ref: string): Promise<boolean> {
    const { dice, scheduler, service } = this;
    const { status, body } = await service.api.request("GET", `/v1/resources/${ref}`);
    const awaiting = status === 200 ? (body as ResourceView).status.awaiting : undefined;
    if (awaiting === undefined) return status >= 500 || (status === 200 && body.status.isBusy);
    await scheduler.sleep(dice.upTo(dice.pick(100, 100, 20_000)));
    const actions = awaiting.filter(() => dice.chance(0.9)).map(({ key }) => key);
    // Whoever gives a host up has to keep it off, and these hosts only miss a command now and then.
    await this.sendApproval(
      ref,
      body,
      actions.filter((key) => !key.startsWith("abandon:")),
    );
    return true;
  }

  sendApproval(ref: string, { metadata: { uid, generation } }: ResourceView, actions: string[]) {
    this.witness.approvals.push({ uid, generation, actions });
    return this.send("POST", `approvals/${ref}`, { uid, generation, actions });
  }

  private async pauseAWhile(ref: string): Promise<void> {
    const { dice, scheduler } = this;
    const path = `pauses/${dice.pick(ref, ref, "all")}`;
    await this.send("PUT", path, { for: dice.pick(undefined, "10m") });
    await scheduler.sleep(dice.upTo(dice.pick(500, 20_000, 20_000, 12 * MINUTE)));
    for (let tries = 0; tries < 3; tries++) if ((await this.send("DELETE", path)).status < 500) return;
  }
}
