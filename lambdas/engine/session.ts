import { parseIgnored } from "../../schemas/kinds/ignore.ts";
import { formatRef, KINDS, type Kind } from "../../schemas/kinds/registry.ts";
import type { Resource } from "../../schemas/kinds/resource.ts";
import type { CredentialRef } from "../../schemas/kinds/vendors.ts";
import { SECOND } from "./clock.ts";
import { SlipwayError } from "./errors.ts";
import { digestOf } from "./ids.ts";
import type { Ports } from "./ports.ts";
import type { Goal, Observation, ObserveContext, Provider, Providers, Target, Task, TaskRequest } from "./provider.ts";
import type { Desired, ResourceRecord } from "./records.ts";
import { Redactor } from "./redactor.ts";
import { fieldsHeldBy, holdsOn } from "./scaling/holds.ts";
import { readCredential, readSecret } from "./secrets.ts";
import { shareRead } from "./sharing/reads.ts";

type Subject = Pick<ResourceRecord, "name" | "uid" | "memo" | "kubeconfig"> &
  Partial<Pick<ResourceRecord, "desired" | "holds">>;
type GoalSource = Pick<Desired, "intent" | "revision" | "claim"> & Partial<Pick<Desired, "policy" | "plannedAt">>;

/** A step can sit out a per-minute rate limit. Someone who waits for a request or a preview has to hear sooner. */
const MOST_SLEEP_SECONDS = { step: 65, preview: 5, request: 5 };
/** API Gateway gives up after 29, and says nothing of why. */
const REQUEST_SECONDS = 25;

/** What one step hands to a provider. Every secret passes through here, so that it can be kept out of reports. */
export class ProviderSession {
  readonly redactor = new Redactor();
  readonly provider: Provider;
  readonly context: ObserveContext;
  /** The task that the provider has been prepared for, if any. */
  readonly task: Task | undefined;
  readonly #ports: Ports;
  readonly #kind: Kind;
  #answers = new Map<string, Promise<unknown>>();

  constructor(
    ports: Ports,
    providers: Providers,
    kind: Kind,
    credential: CredentialRef | undefined,
    within: keyof typeof MOST_SLEEP_SECONDS = "step",
    task?: TaskRequest,
  ) {
    const provider = providers[kind];
    if (provider === undefined) {
      throw new SlipwayError("KindUnavailable", `This ${ports.mode} service does not manage ${kind}.`, {
        remedy: "Use a service that is not a sandbox: unset SLIPWAY_HOME, or point it at another folder.",
      });
    }
    this.#ports = ports;
    this.#kind = kind;
    this.task = task && provider.tasks?.[task.name];
    if (task && !this.task) throw new Error(`${kind} has no task ${task.name}.`);
    this.provider = { ...provider, ...this.task?.prepare(task?.request) };
    this.context = {
      conceal: (secret) => this.redactor.conceal(secret),
      clock: ports.clock,
      once: (key, read) => this.#once(`answer ${key}`, read),
      share: async (name, maxAgeSeconds, read) => {
        // By its value, because a credential's name may pass to another account's token at any time.
        const key = `${digestOf(await this.context.credential())}/${name}`;
        return shareRead(ports, { key, maxAgeSeconds, patienceSeconds: MOST_SLEEP_SECONDS[within] }, read);
      },
      mostSleepSeconds: MOST_SLEEP_SECONDS[within],
      answerBy: within === "request" ? ports.clock.now() + REQUEST_SECONDS * SECOND : undefined,
      redact: (text) => this.redactor.redact(text),
      credential: async () => {
        if (credential === undefined) throw new Error(`${kind} has no credential.`);
        return this.#read("", () => readCredential(ports, credential));
      },
      reveal: (secret) =>
        typeof secret === "string"
          ? Promise.resolve(secret)
          : this.#read(secret.secretRef, () => readSecret(ports.vault, secret.secretRef)),
    };
  }

  /** From now on, what either of the two reads once serves both. Each still hides only the secrets that it has used. */
  shareReadsWith(other: ProviderSession): this {
    this.#answers = other.#answers;
    return this;
  }

  async target(subject: Subject, source: GoalSource): Promise<Target> {
    const resource =
      source.intent === "orphan" ? undefined : await this.#ports.store.documents.get<Resource>(source.revision);
    const goal = goalOf(source, resource?.spec);
    // A check goes by the applied revision, but must not repair what a newer one is about to give away.
    const ignored = [resource?.policy, source.policy ?? subject.desired?.policy].flatMap(
      (policy) => policy?.ignore ?? [],
    );
    const plannedAt = source.plannedAt ?? this.#ports.clock.now();
    const held = resource ? fieldsHeldBy(resource, holdsOn(resource, subject.holds, plannedAt)) : [];
    return {
      name: subject.name,
      mark: { serviceId: await this.#ports.store.serviceId(), resourceId: subject.uid },
      goal,
      ignored: [...[...new Set(ignored)].map(parseIgnored), ...held],
      ignoredBySpec: resource?.policy.ignore?.map(parseIgnored),
      inputs: await this.#inputs(goal),
      memo: subject.memo === undefined ? undefined : this.provider.memoSchema.parse(subject.memo),
      kubeconfig: subject.kubeconfig,
    };
  }

  /** A failure that concerns the whole batch, such as a rejected credential, makes each target unreadable. */
  async observe(targets: Target[]): Promise<Observation[]> {
    try {
      return await this.provider.observe(targets, this.context);
    } catch (error) {
      if (error instanceof SlipwayError) return targets.map(() => ({ presence: "unreadable", error }));
      throw error;
    }
  }

  /** Runs `work`, and takes the secrets out of any unforeseen error before it reaches a log or a state machine. */
  async guard<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Error) {
        const { message, stack } = this.redactor.redact({ message: error.message, stack: error.stack });
        Object.defineProperties(error, { message: { value: message }, stack: { value: stack } });
      }
      throw error;
    }
  }

  async #inputs(goal: Goal): Promise<Target["inputs"]> {
    const { takesOutputsOf } = KINDS[this.#kind];
    if (takesOutputsOf === undefined || goal.intent === "orphan") return undefined;
    const refs = takesOutputsOf(goal.intent === "apply" ? goal.spec : goal.lastSpec).map(({ resource }) => resource);
    const sources = await this.#ports.store.resources.getAll([...new Set(refs)]);
    return Object.fromEntries(sources.filter(({ applied }) => applied).map((each) => [formatRef(each), each.outputs]));
  }

  async #read(key: string, read: () => Promise<string>): Promise<string> {
    const secret = await this.#once(`secret ${key}`, read);
    this.redactor.conceal(secret);
    return secret;
  }

  #once<T>(key: string, read: () => Promise<T>): Promise<T> {
    const answer = this.#answers.get(key) ?? read();
    this.#answers.set(key, answer);
    return answer as Promise<T>;
  }
}

function goalOf({ intent, claim }: GoalSource, spec: unknown): Goal {
  if (intent === "orphan") return { intent };
  return intent === "apply" ? { intent, spec, claim } : { intent, lastSpec: spec };
}
