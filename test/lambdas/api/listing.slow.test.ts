import { expect, it, vi } from "vitest";
import { storeFleet } from "../../support/copies.ts";
import { aSettings, sessionOf } from "../../support/teams.ts";
import { startWorld } from "../../support/world.ts";

it("lists 1,000 resources in one reply, and a team's half of them without reading each again", async () => {
  const world = await startWorld();
  const { api } = world;
  await storeFleet(world, 1000);
  const all = await api.ok("GET", "/v1/resources");
  expect(all.items).toHaveLength(1000);
  expect(all.next).toBeUndefined();

  await api.apply(aSettings());
  await world.signIn(sessionOf("Developers"));
  const get = vi.spyOn(world.storage.table, "get");
  const theirs = await api.ok("GET", "/v1/team/resources");
  expect(theirs.items.map(({ metadata }) => metadata.labels.env)).toEqual(Array(500).fill("staging"));
  expect(theirs.next).toBeUndefined();
  expect(get.mock.calls.filter(([{ pk }]) => pk === "resources")).toEqual([]);
});
