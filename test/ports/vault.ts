import { expect, it } from "vitest";
import { randomId } from "../../lambdas/engine/ids.ts";
import type { Suite } from "./adapters.ts";

export const aName = () => `secrets/${randomId()}`;

export const vaultSuite: Suite = (adapters) => {
  it("has nothing under a name that was never used, and deletes it without complaint", async () => {
    const { vault } = adapters();
    const name = aName();
    await vault.delete(name);
    expect([await vault.has(name), await vault.get(name)]).toEqual([false, undefined]);
  });

  it("returns the latest value: A, B, then A again", async () => {
    const { vault } = adapters();
    const name = aName();
    for (const value of ["A ☃\n", "B", "A ☃\n", "A ☃\n"]) {
      await vault.put(name, value);
      expect([await vault.has(name), await vault.get(name)]).toEqual([true, value]);
    }
  });

  it("creates without replacing, even in a race", async () => {
    const { vault } = adapters();
    const name = aName();
    const seen = await Promise.all(
      ["A", "B", "C"].map((value) => vault.create(name, value).then(() => vault.get(name))),
    );
    await vault.create(name, "D");
    expect(seen).toEqual(Array(3).fill(await vault.get(name)));
  });

  it("shows no trace of a deleted name", async () => {
    const { vault } = adapters();
    const name = aName();
    await vault.put(name, "A");
    await vault.delete(name);
    await vault.delete(name);
    expect([await vault.has(name), await vault.get(name), await vault.list(name)]).toEqual([false, undefined, []]);
  });

  it.each(["put", "create"] as const)("takes a deleted name back at once, by %s", async (write) => {
    const { vault } = adapters();
    const name = aName();
    await vault.put(name, "old");
    await vault.delete(name);
    await vault[write](name, "new");
    expect(await vault.get(name)).toBe("new");
  });

  it("keeps apart names that differ by what looks like an ARN's suffix", async () => {
    const { vault } = adapters();
    const name = aName();
    await vault.put(name, "A");
    expect(await vault.get(`${name}-abc123`)).toBeUndefined();
  });

  it("lists all the names below a prefix, sorted", async () => {
    const { vault } = adapters();
    const folder = randomId();
    // More than Secrets Manager's page of 100.
    const names = Array.from({ length: 102 }, (_, index) => `group/${1000 + index}`);
    for (const name of [...names].reverse()) await vault.put(`${folder}/${name}`, "A");
    await vault.put(`${folder}-other/name`, "A");
    expect(await vault.list(`${folder}/`)).toEqual(names);
    expect(await vault.list(`${folder}/group/110`)).toEqual(["0", "1"]);
  });
};
