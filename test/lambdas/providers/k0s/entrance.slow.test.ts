import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { ACCOUNT_PATH, BINDING_PATH } from "../../../../lambdas/providers/k0s/break-glass.ts";
import { loginOf, type SshContext } from "../../../../lambdas/vendors/ssh/login.ts";
import { Remote } from "../../../../lambdas/vendors/ssh/remote.ts";
import { dialFrom, relayScript } from "../../../../lambdas/vendors/ssh/tunnel.ts";
import { DAY } from "../../../support/clock.ts";
import { findProgram } from "../../../support/hosts/toolbox.ts";
import { at, CURRENT, REF, THREE, worldWith } from "../../../support/k0s.ts";
import type { World } from "../../../support/world.ts";

const storedToken = async ({ api }: World) => parse(await api.kubeconfig(REF)).users[0].user.token;

it("enters through a controller that answers, and never through a host that is another's", async () => {
  const world = await worldWith(THREE);
  const { api, hosts } = world;
  const asked = hosts.map(() => 0);
  for (const [index, host] of hosts.entries())
    host.intercept = (request) => void (request.endsWith("/token") && asked[index]!++);
  const enter = () => api.request("GET", `/v1/kubeconfigs/${REF}`);
  await hosts[0]!.setReachable(false);
  await hosts[1]!.run("echo slipway:other:cluster >/etc/k0s/slipway-owner");
  expect([(await enter()).status, asked.map(Boolean)]).toEqual([200, [false, false, true]]);

  await hosts[0]!.setReachable(true);
  await hosts[0]!.run("systemctl stop k0scontroller");
  expect((await enter()).status).toBe(200);
  await hosts[2]!.setReachable(false);
  expect(JSON.stringify((await enter()).body)).toContain("cannot be reached");
});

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

describe("a connection from a host", () => {
  async function echoPort(): Promise<number> {
    const server = createServer((socket) => socket.once("data", (data) => socket.end(data))).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    return (server.address() as AddressInfo).port;
  }

  it("is the service's own, where the host is local", async () => {
    const remote = new Remote({ ssh: { machine: {} } } as SshContext);
    const host = { id: "localhost", ssh: loginOf({ localhost: true }, undefined) };
    const socket = await dialFrom(remote, host, "127.0.0.1", await echoPort());
    socket.write("hello");
    expect((await socket.toArray()).join()).toBe("hello");
  });

  it.for([
    ["bash", { bash: "bash", cat: "cat" }, "hello"],
    ["BusyBox", { nc: "busybox" }, "hello"],
    ["neither", {}, "it has neither bash nor nc"],
  ] as const)("is carried by a command, on a host with %s", async ([, programs, expected], { skip }) => {
    const PATH = mkdtempSync(join(tmpdir(), "slipway-relay-"));
    onTestFinished(() => rmSync(PATH, { recursive: true }));
    for (const [name, program] of Object.entries(programs))
      symlinkSync(findProgram(program) ?? skip(), join(PATH, name));
    // As on a host, it leads a session, which is all that it may signal.
    const child = spawn("/bin/sh", ["-c", relayScript("127.0.0.1", await echoPort()).text], {
      env: { PATH },
      detached: true,
    });
    child.stdin.on("error", () => undefined).write("hello");
    const printed = await Promise.all([text(child.stdout), text(child.stderr)]);
    child.stdin.end();
    expect(printed.join("")).toContain(expected);
  });
});
