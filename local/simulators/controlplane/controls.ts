import type { Lag } from "../faults.ts";
import type { CplnCloud } from "./cloud.ts";
import { draftNew, draftPatched, draftReplacement, save } from "./objects.ts";
import { CPLN_ORG, type TokenOptions } from "./options.ts";
import { setAt } from "./planted.ts";
import { ensureServiceAccount, nameOfKey } from "./service-accounts.ts";
import { allOf, type CplnWorld, existing, find } from "./state.ts";
import { forget } from "./timeline.ts";
import { type ChildKind, envelope, type ObjectKind, raiseVersion, selfLink, type WireObject } from "./wire.ts";

export type CplnControls = ReturnType<typeof createControls>;

/** Those of an org act on `CPLN_ORG`, unless `inOrg` names another. */
export function createControls(cloud: CplnCloud) {
  return {
    ...createOrgControls(cloud, CPLN_ORG),
    inOrg: (org: string) => createOrgControls(cloud, org),
    publishVersion: (version: string) => void cloud.visit(CPLN_ORG, ({ state }) => state.newVersions.push(version)),
    /** Lasts until the simulator stops. Adding a token again replaces its permissions. */
    addToken: (token: TokenOptions) => cloud.addToken(token),
    revokeToken: (token: string) => void cloud.grants.delete(token),
    /** Holds until it is set again. */
    setLag: (lag: Partial<Lag>) => void Object.assign(cloud.settings.lag, lag),
  };
}

/** What happens to an org other than through this API. Objects are copies, and a secret has its data. */
function createOrgControls(cloud: CplnCloud, org: string) {
  const visit = <T>(visitor: (world: CplnWorld) => T): T => structuredClone(cloud.visit(org, visitor));
  const write = (body: object, draft: (world: CplnWorld, body: unknown) => WireObject) =>
    visit((world) => {
      const object = draft(world, JSON.parse(JSON.stringify(body)));
      save(world, object);
      return object;
    });

  return {
    get: (kind: ObjectKind, name: string) => visit((world) => find(world, kind, name)?.object),
    /** Oldest first. The built-in locations are among the locations. */
    list: (kind: ObjectKind) => visit((world) => allOf(world, kind).map(({ object }) => object)),
    /** Creates or replaces an object as another user would, and throws if the API would refuse. */
    put: (kind: ObjectKind, object: { name: string; [field: string]: unknown }) =>
      write(object, (world, body) => {
        const stored = find(world, kind, object.name);
        return stored ? draftReplacement(world, stored, body) : draftNew(world, kind, body, "POST");
      }),
    patch: (kind: ObjectKind, name: string, patch: object) =>
      write(patch, (world, body) => draftPatched(world, existing(world, kind, name), body)),
    /**
     * Sets a field that only a newer server knows, and accepts it in every object of that kind from then on. A path is
     * such as `spec.provider.generic.nodePools.0.colour`, and only its last step may be unknown.
     */
    plant: (kind: ObjectKind, name: string, where: string | (string | number)[], value: unknown) =>
      visit((world) => {
        const path = typeof where === "string" ? where.split(".") : where.map(String);
        const { object } = existing(world, kind, name);
        setAt(object, path, structuredClone(value));
        raiseVersion(object, world.now);
        world.org.planted.push({ kind, path });
      }),
    /** Takes the object away at once, whatever links to it or protects it. */
    remove: (kind: ObjectKind, name: string) => visit((world) => forget(world, existing(world, kind, name))),
    addChild: (gvc: string, kind: ChildKind, name: string) =>
      visit((world) => {
        const { object, children } = existing(world, "gvc", gvc);
        children.push(envelope(selfLink(object), kind, name, world.now));
      }),
    createServiceAccount: (name: string) => visit((world) => ensureServiceAccount(world, name)),
    /** The keys that work now, oldest first, each with its secret. */
    keysOf: (name: string) =>
      visit((world) =>
        (find(world, "serviceaccount", name)?.object.keys ?? []).map((listed) => ({
          ...listed,
          key: world.org.mintedKeys.find((key) => nameOfKey(key) === listed.name) ?? "",
        })),
      ),
    /** Revoked ones too. */
    mintedKeys: () => visit((world) => world.org.mintedKeys),
  };
}
