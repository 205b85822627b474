import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { ACCOUNT_PATH, BINDING_PATH } from "../../../../lambdas/providers/k0s/break-glass.ts";
import { loginOf, type SshContext } from "../../../../lambdas/vendors/ssh/login.ts";
import { Remote } from "../../../../lambdas/vendors/ssh/remote.ts";
import { dialFrom } from "../../../../lambdas/vendors/ssh/tunnel.ts";
import { DAY } from "../../../support/clock.ts";
import { at, CURRENT, REF, worldWith } from "../../../support/k0s.ts";
import type { World } from "../../../support/world.ts";

const storedToken = async ({ api }: World) => parse(await api.kubeconfig(REF)).users[0].user.token;

describe("the stored credential", () => {
  it("is a token for a week, renewed at half of that, and made anew once it is revoked", async () => {
    const world = await worldWith(["single"], at(CURRENT, { api: { port: 7443, onlyBindToAddress: true } }));
    const { fleet } = world;
    const first = await storedToken(world);
    await world.sweepAfter(3 * DAY);
    expect([await storedToken(world), fleet.statusWith(first)]).toEqual([first, 200]);
    await world.sweepAfter(DAY);
    expect([(await storedToken(world)) === first, fleet.statusWith(first)]).toEqual([false, 200]);

    for (const path of [ACCOUNT_PATH, BINDING_PATH]) {
      const revoked = await storedToken(world);
      fleet.kubernetes("DELETE", path);
      await world.sweep();
      expect([fleet.statusWith(revoked), fleet.statusWith(await storedToken(world))]).toEqual([401, 200]);
    }
    expect([(await world.api.status(REF)).phase, world.news()]).toEqual(["Ready", []]);
  });

  it("works after a restore, which brings no revoked token back", async () => {
    const world = await worldWith(["controller"]);
    const { api, fleet } = world;
    const revoked = await storedToken(world);
    await api.follow(await api.ok("POST", `/v1/tasks/backup/${REF}`));
    fleet.kubernetes("DELETE", ACCOUNT_PATH);
    await world.sweep();
    const [{ id: from }] = (await api.ok("GET", `/v1/backups/${REF}`)).items;
    await world.approve(await api.follow(await api.ok("POST", `/v1/tasks/restore/${REF}`, { from })));
    expect([fleet.statusWith(revoked), fleet.statusWith(await storedToken(world))]).toEqual([401, 200]);
  });
});

it("dials from a local host by itself", async () => {
  const server = createServer((socket) => socket.end("hello")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const remote = new Remote({ ssh: { machine: {} } } as SshContext);
  const host = { id: "localhost", ssh: loginOf({ localhost: true }, undefined) };
  const socket = await dialFrom(remote, host, "127.0.0.1", (server.address() as AddressInfo).port);
  expect((await socket.toArray()).join()).toBe("hello");
});
