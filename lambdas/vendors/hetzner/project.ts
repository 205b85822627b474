import * as z from "zod";
import { SlipwayError } from "../../engine/errors.ts";
import { isRefusal, UnansweredError, unless, type VendorConnection } from "../http.ts";
import type { Scope, Sort } from "../machines/driver.ts";
import { listAll, send, under } from "./http.ts";
import { TYPES, type Wire } from "./wire.ts";

export const pathOf = (sort: Sort, id: string): string => `/${TYPES[sort].noun}s/${Number(id)}`;

/** A Hetzner project, as one scope sees it. The mark is two labels, since a label cannot hold a colon. */
export class Project {
  readonly selector: string;
  readonly #labels: Record<string, string>;

  constructor(
    readonly connection: VendorConnection,
    readonly scope: Scope,
  ) {
    this.#labels = { "slipway-service": scope.mark.serviceId, "slipway-resource": scope.mark.resourceId };
    this.selector = Object.entries(this.#labels)
      .map((label) => label.join("="))
      .join();
  }

  owns({ labels }: Wire[Sort]): boolean {
    return Object.entries(this.#labels).every(([key, value]) => labels[key] === value);
  }

  listAnyones<S extends Sort>(sort: S, filter?: Record<string, string>): Promise<Wire[S][]> {
    return listAll(this.connection, `${TYPES[sort].noun}s`, TYPES[sort].schema, filter);
  }

  async list<S extends Sort>(sort: S): Promise<Wire[S][]> {
    return (await this.listAnyones(sort, { label_selector: this.selector })).filter((each) => this.owns(each));
  }

  getAnyones<S extends Sort>(sort: S, id: string): Promise<Wire[S] | undefined> {
    const { noun, schema } = TYPES[sort];
    return unless(404, send(this.connection, { method: "GET", path: pathOf(sort, id) }, under(noun, schema)));
  }

  async get<S extends Sort>(sort: S, id: string): Promise<Wire[S] | undefined> {
    const found = await this.getAnyones(sort, id);
    if (found === undefined || this.owns(found)) return found;
    throw new SlipwayError("NotOwned", `Hetzner's ${sort} ${found.name} (${id}) lacks this cluster's labels.`, {
      remedy: `If it is the cluster's, put them back in Hetzner's console: ${this.selector}`,
    });
  }

  /** Only the ID is read from the reply, which may hold a root password. */
  async create(sort: Sort, name: string, fields: object): Promise<string> {
    const { noun } = TYPES[sort];
    const request = { method: "POST", path: `/${noun}s`, body: { name, labels: this.#labels, ...fields } };
    try {
      return String(await send(this.connection, request, under(noun, under("id", z.number()))));
    } catch (error) {
      if (!isRefusal(error, 409, /\(uniqueness_error\)$/)) throw error;
      // Names are unique, so this may be what an earlier request has made. Until a list shows it, that stays open.
      const [namesake] = await this.listAnyones(sort, { name }).catch(() => []);
      if (namesake && this.owns(namesake)) return namesake.id;
      const remedy = `Rename or delete the other ${name} in Hetzner's console, then carry on with: slipway reconcile`;
      if (namesake) throw new SlipwayError("NameTaken", error.message, { remedy });
      throw new UnansweredError("NameTaken", error.message, { remedy, patienceSeconds: 600 });
    }
  }
}
