import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLevelTable } from "../../../local/embedded/adapters/table.ts";
import { memoryBlobs, memoryVault } from "../../support/memory-stores.ts";
import type { World } from "../../support/world.ts";

/** Gives a new world stores that take little of the two cores from the workers, and keep no log of their writes. */
export async function withLeanStores(world: World): Promise<World> {
  const folder = mkdtempSync(join(tmpdir(), "slipway-bench-"));
  const { table, close } = await openLevelTable(folder);
  await world.runtime.workflows.idle();
  Object.assign(world.storage, { table, blobs: memoryBlobs(new Map(), () => {}), vault: memoryVault(new Map()) });
  await world.restart();
  const { stop } = world;
  world.stop = async () => {
    await stop();
    await close();
    rmSync(folder, { recursive: true });
  };
  return world;
}
