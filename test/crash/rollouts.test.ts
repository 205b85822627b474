import { describe, expect, it } from "vitest";
import type { Api } from "../support/api.ts";
import { cutAtEveryWrite, sortsOf } from "../support/crash.ts";
import { aMember, planRollout, rollOut } from "../support/rollouts.ts";
import type { World } from "../support/world.ts";

it("submits each member once, and in its turn, wherever the service is cut", async () => {
  const names = ["staging", "prod"];
  // Only their labels change, which keeps the cuts on the rollout's own writes.
  const relabelled = names.map((name) => ({ ...aMember(name), metadata: { name, labels: { ring: name } } }));
  const cuts = await cutAtEveryWrite({
    isLong: true,
    async arrange({ api }) {
      await Promise.all(names.map((name) => api.apply(aMember(name))));
      return planRollout(api, relabelled, "ring=staging,100%");
    },
    request: ({ api }, request) => api.ok("POST", "/v1/rollouts", request),
    async verify({ api }) {
      expect((await api.ok("GET", "/v1/rollouts")).items).toMatchObject([{ state: "Succeeded" }]);
      const [staging, prod] = await Promise.all(
        names.map(async (name) =>
          (await api.history(`doks/${name}`)).filter(
            ({ resource, state }) => resource.generation > 1 && state !== "Superseded",
          ),
        ),
      );
      for (const ran of [staging, prod])
        expect(ran).toMatchObject([{ state: "Succeeded", resource: { generation: 2 } }]);
      expect(Date.parse(prod![0]!.createdAt)).toBeGreaterThanOrEqual(Date.parse(staging![0]!.finishedAt!));
    },
  });
  expect(sortsOf(cuts)).toEqual(["documents", "table"]);
});

describe("a rollout with gates", () => {
  const ring = (name: string, version: string) => ({
    ...aMember(name),
    metadata: { name, labels: { ring: name, version } },
  });
  const WAVES = [{ where: "ring=a", gate: "manual" }, { gate: "manual" }];
  const requestFor = async (api: Api, version: string) => ({
    ...(await planRollout(api, [ring("a", version), ring("b", version)])),
    waves: WAVES,
    exactly: true,
  });
  const versionsIn = async (api: Api) => (await api.list()).map(({ metadata }) => metadata.labels.version);
  async function atFirstGate({ api }: World) {
    for (const name of ["a", "b"]) await api.apply(ring(name, "1"));
    return await rollOut(api, await requestFor(api, "2"));
  }

  it("goes from one gate to the next, and no further, wherever the service is cut", async () => {
    await cutAtEveryWrite({
      isLong: true,
      arrange: atFirstGate,
      request: ({ api }, { id }) => api.ok("POST", `/v1/rollout-promotions/${id}`, { wave: 1 }),
      async verify({ api }) {
        expect((await api.ok("GET", "/v1/rollouts")).items).toMatchObject([
          { state: "AwaitingPromotion", wavesDone: 1 },
        ]);
        expect(await versionsIn(api)).toEqual(["2", "1"]);
      },
    });
  });

  it("is replaced by one that waits in its place, wherever the service is cut", async () => {
    await cutAtEveryWrite({
      async arrange(world) {
        const { id } = await atFirstGate(world);
        const previews = ["a", "b"].map((name) =>
          world.api.apply(ring(name, "3"), `?dryRun=true&overrideRollout=${id}`),
        );
        return { waves: WAVES, replaces: [id], previews: (await Promise.all(previews)).map((preview) => preview.id) };
      },
      request: ({ api }, request) => api.ok("POST", "/v1/rollouts", request),
      async verify({ api }) {
        const { items } = await api.ok("GET", "/v1/rollouts");
        expect(items.map(({ state, failure }) => failure?.code ?? state).sort()).toEqual([
          "AwaitingPromotion",
          "Replaced",
        ]);
      },
    });
  });

  it("prunes after its last gate, wherever the service is cut", async () => {
    await cutAtEveryWrite({
      isLong: true,
      async arrange({ api }) {
        for (const name of ["a", "b"]) await api.apply(ring(name, "1"));
        const deletion = await api.follow(await api.ok("DELETE", "/v1/resources/doks/b?dryRun=true"));
        const previews = [(await api.preview(ring("a", "2"))).id, deletion.id];
        const { id } = await rollOut(api, { waves: WAVES, previews, exactly: true });
        return await rollOut(api, undefined, `/v1/rollout-approvals/${id}`);
      },
      request: ({ api }, { id }) => api.ok("POST", `/v1/rollout-promotions/${id}`, { wave: 1 }),
      async verify({ api, digitalOcean }) {
        expect((await api.ok("GET", "/v1/rollouts")).items).toMatchObject([{ state: "Succeeded" }]);
        expect([await versionsIn(api), digitalOcean.clusters().length]).toEqual([["2"], 1]);
      },
    });
  });
});
