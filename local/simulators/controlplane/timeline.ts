import { isDeepStrictEqual } from "node:util";
import { clusterStatus } from "./cluster-status.ts";
import { raiseVersion } from "./envelope.ts";
import { holdLinks } from "./links.ts";
import { allOf, type Stored, type World } from "./state.ts";

/** Lets everything happen that was due by now. */
export function catchUp(world: World): void {
  const { org, now, settings } = world;
  for (const cluster of allOf(world, "mk8s")) {
    if (cluster.goneAt !== undefined && cluster.goneAt <= now) {
      holdLinks(world, cluster.object, cluster.goneAt);
      forget(world, cluster);
    } else if (isReady(world, cluster)) {
      const status = clusterStatus(org.name, cluster.object);
      if (isDeepStrictEqual(status, cluster.object.status)) continue;
      cluster.object.status = status;
      if (settings.quirks.statusRaisesVersion) raiseVersion(cluster.object, now);
    }
  }
  org.heldUntil = Object.fromEntries(Object.entries(org.heldUntil).filter(([, until]) => until > now));
}

export function isReady({ now }: World, { readyAt = 0, goneAt }: Stored): boolean {
  return readyAt <= now && goneAt === undefined;
}

export function forget({ org }: World, stored: Stored): void {
  org.stored = org.stored.filter((other) => other !== stored);
}
