import { formatRef, parseRef, type Ref } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { SETTINGS } from "../../../schemas/kinds/settings/kind.ts";
import { gives, includes, type Right, type Team, teamsOf } from "../../../schemas/kinds/settings/teams.ts";
import type { Ports } from "../ports.ts";
import type { Desired, ResourceRecord } from "../records.ts";
import { readSettings } from "../settings.ts";
import { unlessDamaged } from "../store/records.ts";

type Labels = Record<string, string>;

/**
 * What grants are matched against. A right has to hold under each set of labels, and with none it holds nowhere.
 * `promised` is a cluster that does not exist yet, and that a preview's caller is about to make.
 */
export type Standing = Labels[] | "settings" | "promised";

/** A resource as it is asked for. */
export type Wanted = Ref & { desired: Pick<Desired, "labels" | "relations"> };

/** What one caller's teams may do. It reads each record once, so it serves one request. */
export class Reach {
  readonly teams: Team[];
  readonly #records = new Map<string, Promise<ResourceRecord | undefined>>();

  constructor(
    readonly ports: Ports,
    readonly caller: string,
    everyTeam: Team[] | undefined,
  ) {
    this.teams = teamsOf(caller, everyTeam);
  }

  static async of(ports: Ports, caller: string): Promise<Reach> {
    return new Reach(ports, caller, (await readSettings(ports)).teams);
  }

  /** The caller's teams that have the right there. */
  teamsThatMay(right: Right, standing: Standing): Team[] {
    return this.teams.filter((team) => {
      if (Array.isArray(standing)) return standing.some((labels) => gives(team, right, labels));
      const grants = team.grants.filter((grant) => includes(grant, right));
      if (standing === "promised") return grants.length > 0;
      // A selector such as env!=prod matches what has no labels, and is not meant to show the settings.
      return (right === "view" || right === "plan") && grants.some(({ where }) => where === undefined);
    });
  }

  may(right: Right, standing: Standing): boolean {
    const each: Standing[] = Array.isArray(standing) ? standing.map((labels) => [labels]) : [standing];
    return each.length > 0 && each.every((one) => this.teamsThatMay(right, one).length > 0);
  }

  mayAnywhere(right: Right): boolean {
    return this.may(right, "promised");
  }

  /** False for what does not exist or cannot be read, and for a later resource of the same name. */
  async mayAt(right: Right, ref: (Ref & { uid?: string }) | undefined): Promise<boolean> {
    const stored = ref && (await this.stored(ref).catch(unlessDamaged));
    return !!stored && (ref.uid ?? stored.uid) === stored.uid && this.may(right, await this.standingOf(stored));
  }

  stored(ref: Ref): Promise<ResourceRecord | undefined> {
    const read = this.#records.get(formatRef(ref)) ?? this.ports.store.resources.get(ref);
    this.#records.set(formatRef(ref), read);
    return read;
  }

  /** A record that the request has read anyway. */
  note(record: ResourceRecord): void {
    this.#records.set(formatRef(record), Promise.resolve(record));
  }

  /** New labels are stored when a change is accepted, so the applied ones count too until it has succeeded. */
  async standingOf(resource: Wanted & Partial<Pick<ResourceRecord, "applied" | "generation">>): Promise<Standing> {
    const { kind, desired, applied, generation } = resource;
    if (kind === SETTINGS.kind) return "settings";
    if (desired.relations?.within) {
      // An add-on's own labels count for nothing: whoever writes it chooses them.
      const cluster = await this.clusterOf(resource);
      return cluster ? this.standingOf(cluster) : [];
    }
    if (applied === undefined || applied.generation === generation) return [desired.labels];
    return [desired.labels, (await this.ports.store.documents.get<Resource>(applied.revision)).metadata.labels];
  }

  async clusterOf({ desired }: Wanted): Promise<ResourceRecord | undefined> {
    const ref = parseRef(desired.relations?.within ?? "");
    return ref && (await this.stored(ref).catch(unlessDamaged));
  }

  /** For an operation or a rollout's member, which may be older than the resource that has its name now. */
  async mayAtWork(right: Right, work: Work, { requestedBy, createdAt }: Origin): Promise<boolean> {
    const stored = await this.stored(work.resource).catch(unlessDamaged);
    if (stored?.uid === work.resource.uid) return this.may(right, await this.standingOf(stored));
    const wanted = { ...work.resource, desired: work.desired };
    if (wanted.desired.relations?.within) {
      const cluster = await this.clusterOf(wanted);
      // Its cluster is gone or was yet to come, so there are no labels to go by.
      if (!cluster || cluster.createdAt > createdAt) return requestedBy === this.caller && this.mayAnywhere(right);
    }
    return this.may(right, await this.standingOf(wanted));
  }
}

interface Work {
  resource: Ref & { uid: string };
  desired: Desired;
}

interface Origin {
  requestedBy: string;
  createdAt: number;
}
