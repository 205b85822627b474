import { expect } from "vitest";
import type { LocalStorage } from "../../local/embedded/storage.ts";
import { MINUTE } from "./clock.ts";
import { createWorld, type World, type WorldOptions } from "./world.ts";

export interface Scenario<Arranged> {
  world?: WorldOptions;
  /** Lets `CUT_STRIDE` thin its cuts out, which keeps CI inside its time. */
  isLong?: boolean;
  /** Multiplies that stride. */
  thinning?: number;
  /** Runs before the service can be cut. */
  arrange?(world: World): Promise<Arranged>;
  /** The one request whose work is cut. Like any client, the harness sends it again if it got no answer. */
  request(world: World, arranged: Arranged): Promise<unknown>;
  /** Checks the end state, whatever the cut. */
  verify(world: World, cut: string): Promise<void>;
}

/** Longer than a lease, and than a join token lives. */
const OUTAGE = 25 * MINUTE;

/**
 * Kills the service before, and then after, each of its writes in turn: to the table, the documents, the secret store,
 * a provider, a cluster or a host. Each time a new service starts on what was stored, and only the sweep may finish the work.
 * A cut after an outside write is also resumed at once, as an embedded service would. Returns the writes that
 * an uncut run makes.
 */
export async function cutAtEveryWrite<Arranged>(scenario: Scenario<Arranged>): Promise<string[]> {
  const stride = (scenario.isLong && Number(process.env.CUT_STRIDE) * (scenario.thinning ?? 1)) || 1;
  for (let position = firstCut(stride, process.env.CUT_SEED); ; position += stride) {
    const { blownAt: cut, moments } = await runWithCut(scenario, position, afterOutage);
    if (cut === undefined) return moments;
    // Only outside writes have effects that are still under way a moment later.
    if (/^after (provider|cluster|host)/.test(cut))
      await runWithCut(scenario, position, ({ runtime }) => runtime.resumeAbandonedWork());
  }
}

/** The seed is the commit's hash in CI, so that no cut is always left out. */
export function firstCut(stride: number, seed = "0"): number {
  return 1 + (Number.parseInt(seed.slice(0, 8), 16) % stride);
}

/** Where the cuts fell, so that a scenario can show that it reached every sort of write. */
export const sortsOf = (cuts: string[]) => [...new Set(cuts.map((cut) => cut.split(" ")[1]))].sort();

async function afterOutage({ clock, fleet, sweep }: World) {
  clock.advance(OUTAGE);
  fleet.expireTokens();
  await sweep();
}

async function runWithCut<Arranged>(
  { world: options, arrange, request, verify }: Scenario<Arranged>,
  position: number,
  recover: (world: World) => Promise<void>,
) {
  const world = await createWorld(options);
  const fuse = new Fuse(position, () => world.runtime.workflows.stop());
  try {
    const arranged = (await arrange?.(world)) as Arranged;
    await world.runtime.workflows.idle();
    await world.restart(fuse.around(world.storage));
    wireOutside(world, fuse);

    const answered = await request(world, arranged).then(
      () => true,
      (error) => (fuse.blownAt ? false : Promise.reject(error)),
    );
    await world.runtime.workflows.idle();

    wireOutside(world, undefined);
    await world.restart();
    if (fuse.blownAt) {
      await recover(world);
      if (!answered)
        await request(world, arranged).catch((error) => expect(String(error)).toMatch(/NotFound|NothingToApprove/));
      await world.runtime.workflows.idle();
    }
    await verify(world, fuse.blownAt ?? "");
    return fuse;
  } catch (cause) {
    throw new Error(`After cut ${position} (${fuse.blownAt ?? "none"}): ${(cause as Error).message}`, { cause });
  } finally {
    await world.stop();
  }
}

/** Counts the moments before and after each write. From the chosen one on, nothing of the service gets through. */
class Fuse {
  blownAt: string | undefined;
  readonly moments: string[] = [];

  constructor(
    private readonly position: number,
    private readonly onBlow: () => void,
  ) {}

  /** Whether the service is still alive at this moment. */
  passes(moment: string, isWrite: boolean): boolean {
    if (!this.blownAt && isWrite && this.moments.push(moment) === this.position) {
      this.blownAt = moment;
      this.onBlow();
    }
    return this.blownAt === undefined;
  }

  around({ table, blobs, vault, backups, uploadsFolder }: LocalStorage): LocalStorage {
    return {
      table: this.guard("table", table),
      blobs: this.guard("documents", blobs),
      vault: this.guard("secrets", vault),
      backups: this.guard("backups", backups),
      uploadsFolder,
    };
  }

  private guard<T extends object>(store: string, target: T): T {
    const guarded = Object.entries(target).map(([method, call]) => [
      method,
      async (...args: unknown[]) => {
        const isWrite = ["put", "create", "delete"].includes(method);
        if (!this.passes(`before ${store} ${method}`, isWrite)) throw new Error("The service has been killed.");
        const result = await call(...args);
        if (!this.passes(`after ${store} ${method}`, isWrite)) throw new Error("The service has been killed.");
        return result;
      },
    ]);
    return Object.fromEntries(guarded);
  }
}

/** What changes a host takes its lock, and what changes its cluster is a token command or a request. */
export const HOST_WRITE = /\bflock\b|slipway_next_key|\btoken (create|invalidate)\b|^(POST|PATCH|DELETE) \S+$/;

function wireOutside({ digitalOcean, controlPlane, hetzner, hardware, hosts }: World, fuse: Fuse | undefined) {
  const verdict = (moment: string, isWrite: boolean) => (!fuse || fuse.passes(moment, isWrite) ? undefined : "drop");
  for (const { kubernetes } of [digitalOcean, controlPlane])
    kubernetes.intercept = ({ method, path, isWrite }, when) => verdict(`${when} cluster ${method} ${path}`, isWrite);
  for (const provider of [digitalOcean, controlPlane, hetzner].filter(Boolean))
    provider.intercept = ({ method, path, isWrite }, when) => verdict(`${when} provider ${method} ${path}`, isWrite);
  hardware.intercept = (host) => (command, when) =>
    verdict(`${when} host ${host.hostname} ${HOST_WRITE.exec(command)?.[0]}`, HOST_WRITE.test(command));
  for (const host of hosts) host.intercept = hardware.intercept(host);
}
