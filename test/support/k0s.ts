import { expect } from "vitest";
import { aK0sCluster, type HostOutline } from "./specs.ts";
import { startWorld, type World, type WorldOptions } from "./world.ts";

export const REF = "k0s/edge";
export const [OLDER, CURRENT, REBUILT, NEXT, AFTER_NEXT] = [
  "v1.33.9+k0s.0",
  "v1.34.3+k0s.0",
  "v1.34.3+k0s.1",
  "v1.35.1+k0s.0",
  "v1.36.3+k0s.0",
];
export const THREE = ["controller", "controller", "controller"];

export const at = (version: string, spec?: object) => ({ k0s: { version, config: spec && { spec } } });
export const idOf = ({ port }: { port: number }) => `127.0.0.1:${port}`;

/** A cluster on the fleet's hosts, by position. A host whose outline is undefined is left out. */
export function clusterOn({ fleet }: World, outlines: (HostOutline | undefined)[], spec: object = {}) {
  const cluster = aK0sCluster(
    fleet,
    outlines.map((outline) => outline ?? "worker"),
    spec,
  );
  cluster.spec.hosts = cluster.spec.hosts.filter((_host, index) => outlines[index] !== undefined);
  return cluster;
}

export function k0sIn(world: World) {
  let seen = 0;
  const apply = (outlines: (HostOutline | undefined)[], spec?: object, query?: string) =>
    world.api.apply(clusterOn(world, outlines, spec), query);
  const succeed = async (operation) => {
    expect(await operation, (await operation).message).toMatchObject({ state: "Succeeded" });
    return operation;
  };
  return {
    ...world,
    apply,
    converge: (...args: Parameters<typeof apply>) => succeed(apply(...args)),
    approve: (operation) => succeed(world.api.approve(operation)),
    cluster: () => world.fleet.clusters()[0]!,
    /** What has happened to the cluster since the last call, without a drain's flags or the outage that a lone controller has. */
    news() {
      const { events, members } = world.fleet.clusters()[0]!;
      const fresh = events
        .slice(seen)
        .map((event) => event.replace(members.length > 1 ? / --.*/ : / (--.*|quorum-lost)/, ""));
      seen = events.length;
      return fresh;
    },
  };
}

export async function worldWith(outlines: HostOutline[], spec?: object, options: WorldOptions = {}) {
  const world = k0sIn(await startWorld({ hosts: outlines.length, ...options }));
  await world.converge(outlines, spec);
  world.news();
  return world;
}
