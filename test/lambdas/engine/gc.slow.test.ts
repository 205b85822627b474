import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { randomId } from "../../../lambdas/engine/ids.ts";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import type { Item } from "../../../lambdas/engine/store/table.ts";
import { DAY, HOUR, MINUTE } from "../../support/clock.ts";
import { aSecret } from "../../support/controlplane.ts";
import { REF, withWeb } from "../../support/digitalocean.ts";
import { startWorld, type World } from "../../support/world.ts";

const GRACE = 7 * DAY + HOUR;
const SECRET = "cpln-secret/token";
const SUCCEEDED = { state: "Succeeded" };

const withPayload = (payload: string) => aSecret({ data: { payload } });
const inlineSecrets = ({ storage }: World) => storage.vault.list("secrets/inline-");
const storeOf = ({ storage, clock }: World) => createStore(storage.table, storage.blobs, clock);
const hasUpload = ({ storage }: World, { upload }: { upload: string }) =>
  existsSync(join(storage.uploadsFolder, upload));

async function everyItem(world: World, cursor?: string): Promise<Item[]> {
  const { items, next } = await world.storage.table.scan(cursor);
  return [...items, ...(next ? await everyItem(world, next) : [])];
}

/** A world whose one preview has expired, so that its secret and its documents have just been given notice. */
async function worldWithLeftovers() {
  const world = await startWorld();
  await world.api.preview(withPayload("previewed"));
  await world.sweepAfter(GRACE);
  return world;
}

describe("tidying", () => {
  it("removes all that a deleted resource leaves, and nothing that someone named", async () => {
    const world = await startWorld();
    const { api, storage } = world;
    await api.apply(withPayload("first"));
    await api.delete(SECRET);
    await api.ok("PUT", "/v1/secrets/named", { value: "unused" });
    await api.ok("POST", "/v1/ssh-key");
    await storage.vault.put("credentials/digitalocean/spare", "unused");
    const lasting = (await storage.vault.list("")).filter((name) => !name.includes("inline-"));
    await storage.vault.put("kubeconfigs/0123", "of a resource that is gone");
    const upload = await api.upload(Buffer.from("never applied"));

    await world.sweepAfter(89 * DAY);
    await world.sweepAfter(DAY - HOUR);
    expect([(await api.history(SECRET)).length, hasUpload(world, upload)]).toEqual([3, true]);
    for (const wait of [2 * DAY, DAY, GRACE]) await world.sweepAfter(wait);
    expect([await api.history(SECRET), await storage.blobs.list(), hasUpload(world, upload)]).toEqual([[], [], false]);
    expect(await storage.vault.list("")).toEqual(lasting);
    expect((await everyItem(world)).map(({ pk }) => pk).sort()).toEqual([
      "migrations",
      "service",
      "ssh-key",
      "sweeps",
      "tidying",
    ]);
  });

  it("keeps 20 revisions for good, and the applied one behind them, each with its secret", async () => {
    const world = await startWorld();
    const { api } = world;
    await api.apply(withPayload("replaced"));
    await api.apply(withPayload("applied"));
    await api.apply(withWeb(1));
    await api.pause(SECRET);
    for (let number = 3; number <= 23; number++) await api.submit(withPayload(`held ${number}`));

    for (const wait of [365 * DAY, DAY, GRACE]) await world.sweepAfter(wait);
    const history = await api.history(SECRET);
    expect(history.map(({ resource }) => resource.generation).slice(-3)).toEqual([5, 4, 2]);
    // The oldest of each stretch also names the revision that it was written over.
    expect(await inlineSecrets(world)).toHaveLength(21 + 2);
    expect(await api.follow(history.at(-1)!)).toHaveProperty("plan");
    expect(await api.kubeconfig(REF)).toContain("token");
    await api.resume(SECRET);
    expect(await api.follow(history[0]!)).toMatchObject(SUCCEEDED);
  });

  it("keeps the newest 20 checks for a month", async () => {
    const world = await startWorld();
    await world.api.apply(withPayload("value"));
    for (let count = 0; count < 22; count++) await world.api.reconcile(SECRET);
    await world.sweepAfter(DAY);
    expect(await world.api.history(SECRET)).toHaveLength(21);
    await world.sweepAfter(30 * DAY);
    const [check, ...rest] = await world.api.history(SECRET);
    expect([check!.id, rest]).toMatchObject([(await world.api.status(SECRET)).operationId, [{ type: "apply" }]]);
  });

  it("follows references from records of any sort, through documents, however many steps that takes", async () => {
    const world = await worldWithLeftovers();
    const { storage, clock } = world;
    const { documents } = storeOf(world);
    const upload = await world.api.upload(Buffer.from("a binary"));
    const inner = await documents.put({ upload, key: `inline-${(await inlineSecrets(world))[0]}` });
    const outer = await documents.put([inner]);
    for (let index = 0; index < 210; index++) {
      const body = JSON.stringify(index === 100 ? { outer } : {});
      await storage.table.put({ pk: randomId(), sk: "unheard-of", version: "1", body }, undefined);
    }
    const scan = (cursor?: string) => storage.table.scan(cursor).finally(() => clock.advance(4 * MINUTE));
    await world.restart({ ...storage, table: { ...storage.table, scan } });

    for (const wait of [DAY, 0, 0, GRACE, 0, 0]) await world.sweepAfter(wait);
    const steps = world.logs.filter(({ message }) => message === "Tidied").map(({ isComplete }) => isComplete);
    expect(steps.slice(1)).toEqual([false, false, true, false, false, true]);
    expect([await documents.get(outer), hasUpload(world, upload)]).toEqual([[inner], true]);
    expect(await inlineSecrets(world)).toHaveLength(1);
  });

  it("spares what is asked for again during its grace period, though nothing refers to it yet", async () => {
    const world = await startWorld();
    const { documents } = storeOf(world);
    const ask = async () => [await world.api.upload(Buffer.from("a binary")), await documents.put(["batch"])] as const;
    await ask();
    await world.sweep();
    world.clock.advance(GRACE);
    const [upload, batch] = await ask();
    await world.sweep();
    expect([hasUpload(world, upload), await documents.get(batch)]).toEqual([true, ["batch"]]);
  });

  it.each(["vault", "blobs"] as const)(
    "loses nothing submitted between its scan and its look at the %s",
    async (port) => {
      const world = await worldWithLeftovers();
      const { storage, api } = world;
      const list = async (prefix: string) => {
        const names = await storage[port].list(prefix);
        if ((await api.list()).length === 0) await api.submit(withPayload("previewed"));
        return names;
      };
      await world.restart({ ...storage, [port]: { ...storage[port], list } });
      await world.sweepAfter(GRACE);
      expect(await api.reconcile(SECRET)).toMatchObject(SUCCEEDED);
      expect(await inlineSecrets(world)).toHaveLength(1);
    },
  );

  it.each(["vault", "blobs"] as const)("accepts nothing that needs what the %s is deleting", async (port) => {
    const world = await worldWithLeftovers();
    const { storage, api } = world;
    const submit = () => api.request("PUT", `/v1/resources/${SECRET}`, withPayload("previewed"));
    let during: ReturnType<typeof submit> | undefined;
    const slowDelete = async (name: string) => {
      during ??= submit();
      await during;
      await storage[port].delete(name);
    };
    await world.restart({ ...storage, [port]: { ...storage[port], delete: slowDelete } });
    await world.sweepAfter(GRACE);
    expect(await during).toMatchObject({ status: 503, body: { code: "BeingRemoved" } });
    expect(await api.follow((await submit()).body)).toMatchObject(SUCCEEDED);
  });

  it("removes nothing while the service is paused, or when a document cannot be read", async () => {
    const world = await worldWithLeftovers();
    const { storage, api } = world;
    await api.apply(withWeb(1));
    await api.pause("all");
    await world.sweepAfter(GRACE);
    await api.resume("all");
    await world.restart({
      ...storage,
      blobs: { ...storage.blobs, find: () => Promise.reject(new Error("Slow down")) },
    });
    await world.sweep();
    expect(world.logs).toContainEqual({ message: "Tidying failed", error: "Slow down" });
    expect(await inlineSecrets(world)).toHaveLength(1);

    await world.restart();
    await world.sweepAfter(HOUR);
    expect(await inlineSecrets(world)).toEqual([]);
  });

  it("runs once a day, and without a sweep too", async () => {
    const world = await worldWithLeftovers();
    await world.sweepAfter(23 * HOUR);
    expect(world.logs.filter(({ message }) => message === "Tidied")).toHaveLength(1);
    world.clock.advance(GRACE);
    await world.runtime.startDueChores();
    await world.runtime.workflows.idle();
    expect(await inlineSecrets(world)).toEqual([]);
  });
});
