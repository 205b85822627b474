import { readdirSync } from "node:fs";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import type { Operation, ResourceView } from "../../schemas/api/bodies.ts";
import { refOf } from "../support/api.ts";
import { DAY, MINUTE } from "../support/clock.ts";
import { open, readAgain, readRecording, STORES } from "./support/recording.ts";

const RELEASES = readdirSync(STORES).filter((name) => !name.endsWith(".json"));
/** Longer than a lease. */
const OUTAGE = 25 * MINUTE;
const CLUSTER = "/v2/kubernetes/clusters/ID";

describe.for(RELEASES)("a store that %s wrote", (release) => {
  /** Opens it, and checks that the API answers as it did. A reply may have gained fields. */
  async function opened(name: string) {
    const recording = readRecording(release, name);
    const world = await open(recording);
    const { api, hosts, writes, digitalOcean } = world;
    const awaiting = Object.values(recording.replies).map((reply) => (reply as ResourceView).status?.operationId);
    // An operation no longer awaits approval once other work has taken its place, and a check says what it has done.
    const asToday = (reply: unknown) =>
      JSON.parse(JSON.stringify(reply), (_key, value) => {
        if (value?.type === "check") return { ...value, message: expect.stringMatching(/^(Up to date|Done: )/) };
        if (value?.state !== "AwaitingApproval" || !value.id.startsWith("op-") || awaiting.includes(value.id))
          return value;
        return { ...value, state: "Superseded", message: expect.stringContaining("It needed approval") };
      });
    const expectReplies = async (paths: RegExp) => {
      for (const [path, reply] of Object.entries(recording.replies))
        if (paths.test(path)) expect({ [path]: await readAgain(api, path) }).toMatchObject({ [path]: asToday(reply) });
    };
    await expectReplies(/./);

    const snapshots = () => hosts.map((host) => host.snapshot());
    const atFirst = snapshots();
    return {
      ...world,
      recording,
      expectReplies,
      restarts: () => snapshots().map(({ serviceStarts }, index) => serviceStarts - atFirst[index]!.serviceStarts),
      pools: () =>
        digitalOcean.clusters().map(({ node_pools }) => node_pools.map(({ name, size }) => `${name} ${size}`)),

      /** The operations that were under way have succeeded, under their own IDs. */
      async expectFinished(count: number) {
        const running = Object.entries(recording.replies).filter(
          ([path, reply]) => path.startsWith("/v1/operations/") && (reply as Operation).state === "Running",
        );
        const states = await Promise.all(running.map(async ([path]) => (await api.ok("GET", path)).state));
        expect(states).toEqual(Array(count).fill("Succeeded"));
      },

      /** Everything is Ready, and neither a sweep nor sending it all again changes anything. */
      async expectQuiet() {
        const state = async () => ({
          resources: Object.fromEntries((await api.list()).map((view) => [refOf(view), view.status.phase])),
          hosts: snapshots(),
          writes: [...writes],
        });
        const resources = Object.fromEntries(recording.submitted.map((document) => [refOf(document), "Ready"]));
        const expected = { ...(await state()), resources };
        await world.sweepAfter(OUTAGE);
        expect(await state()).toEqual(expected);
        for (const document of recording.submitted) {
          const { generation } = (await api.get(refOf(document))).metadata;
          expect(await api.apply(document)).toMatchObject({ state: "Succeeded", resource: { generation } });
        }
        expect(await state()).toEqual(expected);
      },
    };
  }

  it("reads back whole when at rest, restarts nothing, and loses nothing to tidying", async () => {
    const { api, recording, storage, expectQuiet, expectReplies, sweepAfter, hosts, restarts } =
      await opened("at-rest");
    expect(JSON.stringify(recording.table)).toContain((await api.ok("POST", "/v1/ssh-key")).publicKey);
    for (const { id, content, ...ref } of recording.backups)
      expect(await text(await storage.backups.open(ref, id))).toBe(content);

    // The one thing to do is to take a secret out of the unit, which systemd shows to every user.
    await sweepAfter(OUTAGE);
    expect(hosts[3]!.read("/etc/systemd/system/k0sworker.service.d/env.conf")).not.toContain("made-up-proxy");
    expect(restarts()).toEqual([0, 0, 0, 0]);
    await expectQuiet();

    // One tidying gives notice of what looks unused, and a later one removes it.
    await sweepAfter(2 * DAY);
    await sweepAfter(8 * DAY);
    await expectReplies(/\/(operations|revisions)\/\w/);
    expect(await storage.vault.list("")).toEqual(expect.arrayContaining(Object.keys(recording.secrets)));
    expect(readdirSync(storage.uploadsFolder)).toEqual(Object.keys(recording.uploads));
  });

  it("finishes the replacement of a pool, on the approval and the review that it has", async () => {
    const { sweepAfter, expectFinished, expectQuiet, writes, pools } = await opened("mid-change-digitalocean");
    await sweepAfter(OUTAGE);
    await expectFinished(1);
    expect(pools()).toEqual([["web s-4vcpu-8gb"]]);
    expect(writes.map((write) => write.replace(CLUSTER, ""))).toEqual([
      "DELETE /node_pools/ID",
      "DELETE /node_pools/ID",
      "PUT /node_pools/ID",
    ]);
    await expectQuiet();
  });

  it("finishes a k0s upgrade on the drained worker alone", async () => {
    const { sweepAfter, expectFinished, expectQuiet, restarts, fleet, releases } = await opened("mid-change-k0s");
    expect(fleet.clusters()).toMatchObject([{ nodes: [{ unschedulable: true, version: "v1.34.3+k0s" }] }]);
    await sweepAfter(OUTAGE);
    await expectFinished(1);
    expect(fleet.clusters()).toMatchObject([
      { nodes: [{ ready: true, unschedulable: false, version: "v1.35.1+k0s" }] },
    ]);
    expect(restarts()).toEqual([0, 0, 1]);
    // The binary was waiting on the host.
    expect(releases.requests).toEqual([]);
    await expectQuiet();
  });

  it("waits for approvals, takes them by the keys that it showed, and honours one that it has", async () => {
    const world = await opened("awaiting-approval");
    const { api, recording, writes, restarts, fleet, hosts } = world;
    await world.sweepAfter(OUTAGE);
    expect([writes, restarts()]).toEqual([[], [0, 0]]);

    for (const ref of ["DigitalOceanCluster/staging", "Gvc/shop", "K0sCluster/edge"]) {
      const { items } = recording.replies[`/v1/resources/${ref}/operations`] as { items: Operation[] };
      const shown = recording.replies[`/v1/operations/${items[0]!.id}`] as Operation;
      expect(await api.follow(await api.submitApproval(shown))).toMatchObject({ state: "Succeeded" });
    }
    await api.resume("mk8s/edge");
    await world.runtime.workflows.idle();

    expect(writes).toEqual([
      `DELETE ${CLUSTER}/node_pools/ID`,
      "DELETE /org/acme/gvc/shop",
      "PATCH /org/acme/mk8s/edge",
    ]);
    expect(world.pools()).toEqual([["web s-2vcpu-4gb"]]);
    expect(fleet.clusters()).toMatchObject([{ members: [{ running: true }], nodes: [] }]);
    expect([hosts[1]!.exists("/etc/k0s/slipway-owner"), restarts()]).toEqual([false, [0, 0]]);
    await world.expectQuiet();
  });

  it("finishes a rollout, and submits no member twice", async () => {
    const { api, sweepAfter, expectFinished, expectQuiet, writes, pools } = await opened("mid-rollout");
    expect((await api.ok("GET", "/v1/rollouts")).items).toMatchObject([{ state: "Running", wavesDone: 1 }]);
    await sweepAfter(OUTAGE);
    await expectFinished(1);
    expect((await api.ok("GET", "/v1/rollouts")).items).toMatchObject([{ state: "Succeeded", wavesDone: 3 }]);
    expect(writes).toEqual([`POST ${CLUSTER}/node_pools`]);
    expect(pools()).toEqual(Array(3).fill(["web s-2vcpu-4gb", "jobs s-2vcpu-4gb"]));
    for (const view of await api.list()) {
      const applies = (await api.history(refOf(view))).filter(({ type }) => type === "apply");
      expect(applies.map(({ resource }) => resource.generation)).toEqual([2, 1]);
    }
    await expectQuiet();
  });
});
