import type { Ports } from "../ports.ts";
import type { Providers, Target } from "../provider.ts";
import { appliedCredential, type ResourceRecord } from "../records.ts";
import { ProviderSession } from "../session.ts";
import type { Identities } from "./ports.ts";

/** A worker's way to one cluster's identities. It takes no lease, since no operation touches them. */
export class AccessSession extends ProviderSession {
  readonly #target: () => Promise<Target>;

  constructor(
    ports: Ports,
    providers: Providers,
    readonly cluster: ResourceRecord,
  ) {
    super(ports, providers, cluster.kind, appliedCredential(cluster), "request");
    const { revision } = cluster.applied ?? cluster.desired;
    this.#target = () => this.target(cluster, { intent: "apply", revision });
  }

  withIdentities<T>(work: (identities: Identities) => Promise<T>): Promise<T> {
    return this.guard(async () => {
      const { access } = this.provider;
      if (!access?.withIdentities) throw new Error(`${this.cluster.kind} has no identities.`);
      return access.withIdentities(await this.#target(), this.context, work);
    });
  }

  vendorToken(seconds: number): Promise<string> {
    return this.guard(async () => {
      const { access } = this.provider;
      if (!access?.vendorToken) throw new Error(`${this.cluster.kind} has no vendor's token.`);
      return access.vendorToken(await this.#target(), this.context, seconds);
    });
  }
}
