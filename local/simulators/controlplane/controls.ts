import type { Lag } from "../faults.ts";
import type { CplnCloud } from "./cloud.ts";
import { draftNew, draftPatched, draftReplacement, save } from "./objects.ts";
import { CPLN_ORG, type TokenOptions } from "./options.ts";
import { setAt } from "./planted.ts";
import { ensureServiceAccount, nameOfKey } from "./service-accounts.ts";
import { allOf, type CplnWorld, existing, find } from "./state.ts";
import { forget } from "./timeline.ts";
import {
  type ChildKind,
  envelope,
  type ObjectKind,
  raiseVersion,
  selfLink,
  type WireKey,
  type WireObject,
} from "./wire.ts";

/** What happens to an org other than through this API. Objects are copies, and a secret has its data. */
export interface OrgControls {
  get(kind: ObjectKind, name: string): WireObject | undefined;
  /** Oldest first. The built-in locations are among the locations. */
  list(kind: ObjectKind): WireObject[];
  /** Creates or replaces an object as another user would, and throws if the API would refuse. */
  put(kind: ObjectKind, object: { name: string; [field: string]: unknown }): WireObject;
  patch(kind: ObjectKind, name: string, body: object): WireObject;
  /**
   * Sets a field that only a newer server knows, and accepts it in every object of that kind from then on. A path is
   * such as `spec.provider.generic.nodePools.0.colour`, and only its last step may be unknown.
   */
  plant(kind: ObjectKind, name: string, path: string | (string | number)[], value: unknown): void;
  /** Takes the object away at once, whatever links to it or protects it. */
  remove(kind: ObjectKind, name: string): void;
  addChild(gvc: string, kind: ChildKind, name: string): void;
  createServiceAccount(name: string): void;
  /** The keys that work now, oldest first, each with its secret. */
  keysOf(name: string): (WireKey & { key: string })[];
  /** Revoked ones too. */
  mintedKeys(): string[];
}

/** Those of `OrgControls` act on `CPLN_ORG`. */
export interface CplnControls extends OrgControls {
  inOrg(org: string): OrgControls;
  publishVersion(version: string): void;
  /** Lasts until the simulator stops. Adding a token again replaces its permissions. */
  addToken(token: TokenOptions): void;
  revokeToken(token: string): void;
  /** Holds until it is set again. */
  setLag(lag: Partial<Lag>): void;
}

export function createControls(cloud: CplnCloud): CplnControls {
  return {
    ...createOrgControls(cloud, CPLN_ORG),
    inOrg: (org) => createOrgControls(cloud, org),
    publishVersion: (version) => void cloud.visit(CPLN_ORG, ({ state }) => state.newVersions.push(version)),
    addToken: (token) => cloud.addToken(token),
    revokeToken: (token) => cloud.revokeToken(token),
    setLag: (lag) => void Object.assign(cloud.settings.lag, lag),
  };
}

function createOrgControls(cloud: CplnCloud, org: string): OrgControls {
  const visit = <T>(visitor: (world: CplnWorld) => T): T => structuredClone(cloud.visit(org, visitor));
  const write = (body: object, draft: (world: CplnWorld, body: unknown) => WireObject) =>
    visit((world) => {
      const object = draft(world, JSON.parse(JSON.stringify(body)));
      save(world, object);
      return object;
    });

  return {
    get: (kind, name) => visit((world) => find(world, kind, name)?.object),
    list: (kind) => visit((world) => allOf(world, kind).map(({ object }) => object)),
    put: (kind, object) =>
      write(object, (world, body) => {
        const stored = find(world, kind, object.name);
        return stored ? draftReplacement(world, stored, body) : draftNew(world, kind, body, "POST");
      }),
    patch: (kind, name, patch) => write(patch, (world, body) => draftPatched(world, existing(world, kind, name), body)),
    plant: (kind, name, where, value) =>
      visit((world) => {
        const path = typeof where === "string" ? where.split(".") : where.map(String);
        const { object } = existing(world, kind, name);
        setAt(object, path, structuredClone(value));
        raiseVersion(object, world.now);
        world.org.planted.push({ kind, path });
      }),
    remove: (kind, name) => visit((world) => forget(world, existing(world, kind, name))),
    addChild: (gvc, kind, name) =>
      visit((world) => {
        const { object, children } = existing(world, "gvc", gvc);
        children.push(envelope(selfLink(object), kind, name, world.now));
      }),
    createServiceAccount: (name) => visit((world) => ensureServiceAccount(world, name)),
    keysOf: (name) =>
      visit((world) =>
        (find(world, "serviceaccount", name)?.object.keys ?? []).map((listed) => ({
          ...listed,
          key: world.org.mintedKeys.find((key) => nameOfKey(key) === listed.name) ?? "",
        })),
      ),
    mintedKeys: () => visit((world) => world.org.mintedKeys),
  };
}
