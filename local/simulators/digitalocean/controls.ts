import { randomUUID } from "node:crypto";
import type { Lag } from "../faults.ts";
import { openTeam } from "./accounts.ts";
import { upgradeTargets, VERSION_SLUG } from "./catalog.ts";
import type { DoCloud } from "./cloud.ts";
import { forceStatus, startUpgrade } from "./clusters.ts";
import { addVpc, type NewVpc } from "./network.ts";
import type { AccountOptions } from "./options.ts";
import { resizePool } from "./pools.ts";
import type { AssociatedResource, ClusterRecord, DoWorld, Team } from "./state.ts";
import { describeCluster } from "./views.ts";

export type DoControls = ReturnType<typeof createControls>;

/** What happens to an account other than through this API. A cluster or a pool is given by ID or by name. */
export function createControls(cloud: DoCloud) {
  const change = <T>(reference: string, action: (world: DoWorld, cluster: ClusterRecord, team: Team) => T): T =>
    cloud.visit((world) => {
      const { cluster, team } = findCluster(world, reference);
      cluster.staleViews = [];
      return action(world, cluster, team);
    });

  return {
    /** Every account's clusters as they truly are now, oldest first, whatever a stale read would show. */
    clusters: () =>
      cloud.visit((world) =>
        world.state.teams.flatMap((team) => team.clusters).map((cluster) => describeCluster(world, cluster)),
      ),
    mintedTokens: () => cloud.visit(({ state }) => [...state.mintedTokens]),
    /** Holds until `clearClusterState`, or until the cluster is deleted. */
    setClusterState: (reference: string, state: string, message?: string) =>
      change(reference, ({ now }, cluster) => forceStatus(cluster, message ? { state, message } : { state }, now)),
    clearClusterState: (reference: string) =>
      change(reference, (_, cluster) => {
        cluster.forcedStatus = undefined;
      }),
    /** The next cluster to be created provisions for the usual time, and then ends in `error`. */
    failNextCreate: (message = "The cluster could not be provisioned.") =>
      cloud.visit(({ state }) => {
        state.nextCreateFailure = message;
      }),
    /** Starts an upgrade that nobody asked for, by default to the newest version on the upgrade path. */
    autoUpgrade: (reference: string, version?: string) =>
      change(reference, (world, cluster) => autoUpgrade(world, cluster, version)),
    publishVersion: (slug: string) =>
      cloud.visit(({ state }) => {
        state.versions = [...new Set([...state.versions, checkedSlug(slug)])];
      }),
    withdrawVersion: (slug: string) =>
      cloud.visit(({ state }) => {
        if (!state.versions.includes(slug)) throw new Error(`Version "${slug}" is not on offer.`);
        state.versions = state.versions.filter((offered) => offered !== slug);
      }),
    /** Resizes a pool, as the cluster's autoscaler would. */
    autoscale: (reference: string, pool: string, count: number) =>
      change(reference, (world, cluster) => autoscale(world, cluster, pool, count)),
    /** Takes the cluster away at once, as if it had been deleted a while ago. */
    removeCluster: (reference: string) =>
      change(reference, (_, cluster, team) => {
        team.clusters = team.clusters.filter((other) => other !== cluster);
      }),
    /** Adds clusters that are like this one but for their names and tags, and returns their IDs. */
    copyCluster: (reference: string, copies: { name: string; tags: string[] }[]) =>
      change(reference, (_, original, team) =>
        copies.map((settings) => {
          const copy = structuredClone(original);
          copy.id = randomUUID();
          Object.assign(copy.settings, structuredClone(settings));
          team.clusters.push(copy);
          return copy.id;
        }),
      ),
    attachResource: (reference: string, kind: AssociatedResource["kind"], name: string) =>
      change(reference, (_, cluster, team) => {
        const resource = { kind, name, id: randomUUID(), clusterId: cluster.id };
        team.associatedResources.push(resource);
        return { ...resource };
      }),
    /** Load balancers, volumes and snapshots whose cluster is gone or going. */
    leftBehind: () => cloud.visit(({ state }) => structuredClone(state.teams.flatMap(leftBehindIn))),
    createRegistry: (name = "sandbox") => void cloud.visit(({ state }) => openTeam(state).registries.push(name)),
    /** Returns the VPC's ID. */
    createVpc: (vpc: NewVpc) => cloud.visit(({ state, now }) => addVpc(openTeam(state), now, vpc).id),
    /** Lasts until the simulator stops. Adding a token again replaces its account and scopes. */
    addToken: (account: AccountOptions) => cloud.addToken(account),
    revokeToken: (token: string) => void cloud.grants.delete(token),
    /** Holds until it is set again. */
    setLag: (lag: Partial<Lag>) => void Object.assign(cloud.settings.lag, lag),
  };
}

function findCluster({ state }: DoWorld, reference: string): { cluster: ClusterRecord; team: Team } {
  const [match, ...others] = state.teams
    .flatMap((team) => team.clusters.map((cluster) => ({ cluster, team })))
    .filter(({ cluster }) => cluster.id === reference || cluster.settings.name === reference);
  if (!match) throw new Error(`There is no simulated cluster "${reference}".`);
  if (others.length > 0) throw new Error(`Several simulated clusters are named "${reference}". Give an ID.`);
  return match;
}

function autoUpgrade(world: DoWorld, cluster: ClusterRecord, version: string | undefined): void {
  const target = version ?? upgradeTargets(world.state.versions, cluster.version)[0];
  if (!target) throw new Error(`Nothing newer than ${cluster.version} is on offer. Publish a version first.`);
  startUpgrade(world, cluster, checkedSlug(target));
}

function autoscale(world: DoWorld, cluster: ClusterRecord, reference: string, count: number): void {
  const pool = cluster.pools.find(({ id, settings }) => id === reference || settings.name === reference);
  if (!pool) throw new Error(`Cluster "${cluster.settings.name}" has no pool "${reference}".`);
  const { auto_scale, min_nodes, max_nodes } = pool.settings;
  if (!auto_scale || count < min_nodes || count > max_nodes) {
    throw new Error(`The settings of pool "${reference}" do not let the autoscaler take it to ${count} nodes.`);
  }
  resizePool(world, cluster, pool, count);
}

function leftBehindIn(team: Team): AssociatedResource[] {
  const staying = new Set(team.clusters.filter(({ goneAt }) => goneAt === undefined).map(({ id }) => id));
  return team.associatedResources.filter(({ clusterId }) => !staying.has(clusterId));
}

function checkedSlug(slug: string): string {
  if (!VERSION_SLUG.test(slug)) throw new Error(`"${slug}" is not a version slug, such as 1.33.1-do.2.`);
  return slug;
}
