import { MARK_TAG } from "../../../schemas/kinds/controlplane/fields.ts";
import { OWN_FIELDS } from "../../../schemas/kinds/controlplane/kind.ts";
import { secretSchema } from "../../../schemas/kinds/fields.ts";
import { keepIgnored } from "../../../schemas/kinds/ignore.ts";
import { KINDS } from "../../../schemas/kinds/registry.ts";
import { valueAt, withValueAt } from "../../../schemas/values/path.ts";
import type { ObserveContext } from "../../engine/provider.ts";
import type { AccountKey, ControlPlane, CplnObject } from "../../vendors/controlplane/client.ts";
import { isCreatePending, listedButNotFound } from "../../vendors/pending-creates.ts";
import { type Difference, differences } from "./compare.ts";
import { type CplnKind, specSchemaFor } from "./kinds.ts";
import { type CplnLink, isChildLink, linksIn, withLongLinks } from "./links.ts";
import type { Body, CplnSpec, CplnTarget } from "./model.ts";
import { envelopeDifferences, markOn, markValue } from "./tags.ts";

export interface Comparison {
  /** With long links and the values of secrets, as it is sent. */
  wanted: Body;
  /** With a secret's data, if the spec has any. */
  liveBody: Body | undefined;
  differences: Difference[];
  deadLinks: CplnLink[];
}

/** One resource at Control Plane, as observing and acting both see it. */
export class CplnResource {
  readonly path: string;
  readonly mark: string;
  /** Tells this resource's keys from the others of a service account. */
  readonly keyDescription: string;

  constructor(
    readonly api: ControlPlane,
    readonly kind: CplnKind,
    readonly target: CplnTarget,
    private readonly context: ObserveContext,
  ) {
    this.path = `${kind.wire}/${target.name}`;
    this.mark = markValue(target.mark);
    this.keyDescription = `Kubeconfig of ${target.name}, issued by slipway:${this.mark}`;
  }

  /** Whether a create was sent recently, so that its object may still appear. */
  get isCreatePending(): boolean {
    return isCreatePending(this.target.memo?.askedAt, this.context.clock.now());
  }

  /**
   * Reads can lag, so a 404 for a known object is checked against the list. `isUnlisted` says that the caller has done
   * so.
   */
  async read({ isUnlisted = false } = {}): Promise<CplnObject | undefined> {
    const { api, kind, target } = this;
    const live = await api.get(this.path);
    const { id, askedAt, deleting } = target.memo ?? {};
    if (live || isUnlisted || deleting || !(id || askedAt)) return live;
    if ((await api.list(kind.wire)).every(({ name }) => name !== target.name)) return undefined;
    throw listedButNotFound("Control Plane", `${kind.noun} ${target.name}`);
  }

  owns(live: CplnObject | undefined): live is CplnObject {
    return live !== undefined && markOn(live) === this.mark;
  }

  envelope({ description, tags }: CplnSpec): object {
    return {
      name: this.target.name,
      description: description?.trim() || undefined,
      tags: { ...tags, [MARK_TAG]: this.mark },
    };
  }

  /** The names of those of a service account's keys that were issued for this resource. */
  ownKeyNames(keys: AccountKey[]): string[] {
    return keys.filter(({ description }) => description === this.keyDescription).map(({ name }) => name);
  }

  async compare(spec: CplnSpec, live: CplnObject | undefined): Promise<Comparison> {
    const schema = specSchemaFor(this.kind);
    const declared = await this.#bodyOf(spec);
    const liveBody = live && (await this.#liveBody(live, declared));
    const kept = live ? keepIgnored(declared, liveBody, this.target.ignored) : declared;
    // A replacement is a creation, for which ignored fields count.
    const replaces = live && kept !== declared && differences(schema, liveBody, kept).some(({ fixed }) => fixed);
    const body = replaces ? declared : kept;
    const deadLinks = await this.#deadLinks(body, live, liveBody);
    // A GVC's children can only be made once it is there, so a link to one has to wait for a later write.
    const wanted = deadLinks
      .filter(isChildLink)
      .reduce((rest, { path }) => withValueAt(rest, path, valueAt(liveBody, path)), body);
    const found = live
      ? [...envelopeDifferences(live, spec, this.target.ignored), ...differences(schema, liveBody, wanted)]
      : [];
    return { wanted, liveBody, differences: found, deadLinks };
  }

  async #bodyOf(spec: CplnSpec): Promise<Body> {
    let body = ownFields(spec);
    for (const path of KINDS[this.kind.kind].secretFields?.(spec) ?? []) {
      const secret = secretSchema.safeParse(valueAt(spec, path));
      if (secret.success) body = withValueAt(body, path, await this.context.reveal(secret.data));
    }
    return withLongLinks(specSchemaFor(this.kind), body, this.api.org, this.target.name);
  }

  /**
   * Revealing a secret shows in the org's audit trail, so it is done only for our own, and only if the spec has data.
   */
  async #liveBody(live: CplnObject, { data }: Body): Promise<Body> {
    const isCompared = this.kind.wire === "secret" && data !== undefined;
    const whole = isCompared && this.owns(live) ? await this.api.get(`${this.path}/-reveal`) : { ...live, data };
    if (whole === undefined) throw listedButNotFound("Control Plane", `secret ${live.name}`);
    return withLongLinks(specSchemaFor(this.kind), this.kind.bodyOf(whole), this.api.org, this.target.name);
  }

  /** Only new links are looked up: the server checked the others when it stored them. */
  async #deadLinks(declared: Body, live: CplnObject | undefined, liveBody: Body | undefined): Promise<CplnLink[]> {
    const schema = specSchemaFor(this.kind);
    const idOf = ({ kind, name }: CplnLink): string => `${kind}/${name}`;
    const held = new Set(linksIn(schema, liveBody).map(idOf));
    const dead: CplnLink[] = [];
    for (const link of linksIn(schema, declared)) {
      if (held.has(idOf(link)) || link.kind === "ipset") continue;
      const exists = isChildLink(link)
        ? live !== undefined && (await this.api.listChildren(live.name)).includes(idOf(link))
        : await this.api.exists(idOf(link));
      if (!exists) dead.push(link);
    }
    return dead;
  }
}

const NOT_IN_BODY = [...OWN_FIELDS, "description", "tags"];

export function ownFields(spec: CplnSpec): Body {
  return Object.fromEntries(Object.entries(spec).filter(([field]) => !NOT_IN_BODY.includes(field)));
}
