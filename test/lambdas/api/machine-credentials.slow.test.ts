import { expect, it } from "vitest";
import { HETZNER_TOKEN } from "../../../local/simulators/hetzner/index.ts";
import { bringUp, controlsOf, nameOf, REF } from "../../support/machines/cluster.ts";
import { startWorld } from "../../support/world.ts";

it("replaces a vendor's token only with one that sees a cluster's machines, and logs in to none", async () => {
  const world = await startWorld({ machines: true });
  const { api, hetzner, hardware } = world;
  const store = (value: string) => api.request("PUT", "/v1/credentials/hetzner/own", { value });
  await store(HETZNER_TOKEN);
  await bringUp(world, { machines: { credential: "own" } });
  hetzner.addToken({ token: "next" });
  hetzner.addToken({ token: "elsewhere", project: "other" });

  for (const [token, why] of [
    ["revoked", "unable to authenticate"],
    ["elsewhere", "The token does not find it"],
  ] as const) {
    const problems = [{ message: expect.stringMatching(`^${REF}: .*${why}`) }];
    expect(await store(token)).toMatchObject({ status: 409, body: { problems } });
  }
  hetzner.failNext({ with: 503 });
  expect(await store("next")).toMatchObject({ status: 503 });

  // One that has died since the last check says nothing against the token.
  await controlsOf(world).remove("machine", nameOf(world, "web-2"));
  const { commands } = hardware.host("controller-1");
  const before = commands.length;
  expect((await store("next")).status).toBeLessThan(300);
  expect(commands).toHaveLength(before);
});
