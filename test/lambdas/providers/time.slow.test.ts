import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, it, onTestFinished } from "vitest";
import { exchange } from "../../../lambdas/vendors/http.ts";
import { DAY, HOUR, SkippingClock } from "../../support/clock.ts";
import { anMk8s, given } from "../../support/controlplane.ts";
import { k0sIn } from "../../support/k0s.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { startWorld } from "../../support/world.ts";

describe("a reply that stalls after its headers", () => {
  // Not through the API, whose deadline for a step's request is half a minute of real time.
  it("times out, though garbage is collected meanwhile", async () => {
    const { digitalOcean, clock } = await startWorld();
    setFlagsFromString("--expose-gc");
    const collecting = setInterval(runInNewContext("gc"), 300);
    onTestFinished(() => clearInterval(collecting));
    digitalOcean.failNext({ with: "stall" });
    const api = { name: "Test", timeoutSeconds: 1, remedies: {}, outageRemedy: "", readError: () => undefined };
    const connection = { apiUrl: digitalOcean.url, token: "any", clock };
    await expect(exchange(api, connection, { method: "GET", path: "/v2/account" })).rejects.toThrow("timeout");
  });

  it.each(["doks", "gvc"])("or comes slowly ends a query about %s before the gateway gives up", async (kind) => {
    const { api, clock, digitalOcean, controlPlane } = await startWorld();
    const vendor = kind === "doks" ? digitalOcean : controlPlane;
    const next = "/org/acme/gvc?continue=a";
    const firstPage =
      kind === "doks"
        ? { kubernetes_clusters: [{ id: "a", name: "a", region: "fra1", version: "1" }], links: { pages: { next } } }
        : { items: [], links: [{ rel: "next", href: next }] };
    vendor.intercept = () => {
      if (vendor.requests.length > 0) return undefined;
      clock.advance(25_000);
      return { status: 200, body: firstPage };
    };
    const { status, body } = await api.request("POST", `/v1/queries/import/${kind}`, {});
    expect([status, body.detail]).toEqual([503, expect.stringContaining("time")]);
  });
});

it("says which download failed, when k0s's channel breaks off after its headers", async () => {
  const server = createServer((_request, response) => response.write("v1.", () => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const K0S_CHANNELS_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const world = k0sIn(await startWorld({ hosts: 1, env: { K0S_CHANNELS_URL } }));
  expect((await world.apply(["single"], { k0s: {} })).failure).toMatchObject({ code: "DownloadFailed" });
});

describe("a kubeconfig", () => {
  it.each([
    ["fast", 8],
    ["slow", -8],
  ])("from DigitalOcean is renewed at half its life, by a clock that is 8 days %s", async (_, days) => {
    const clock = new SkippingClock();
    const world = await startWorld({ clock, digitalOcean: { now: () => clock.now() - days * DAY } });
    await world.api.apply(aDoksCluster());
    await world.sweepAfter(3 * DAY);
    expect(world.digitalOcean.mintedTokens()).toHaveLength(1);
    await world.sweepAfter(DAY);
    expect(world.digitalOcean.mintedTokens()).toHaveLength(2);
  });

  it("is renewed once, when the clock that issued it is set back", async () => {
    const world = await startWorld({ controlPlane: { now: Date.now, durations: { createCluster: 0 } } });
    world.controlPlane.createServiceAccount("kubectl");
    world.clock.advance(8 * DAY);
    await given(world, anMk8s({ kubeconfigServiceAccount: "kubectl" }));
    world.clock.advance(-8 * DAY);
    await world.api.reconcile("mk8s/edge");
    await world.sweepAfter(HOUR);
    expect(world.controlPlane.mintedKeys()).toHaveLength(2);
  });

  it("from k0s lasts as long as its cluster grants, however far ahead the service's clock is", async () => {
    const world = k0sIn(await startWorld({ hosts: 1, fleet: { now: Date.now } }));
    world.clock.advance(400 * DAY);
    await world.converge(["single"]);
    const first = await world.api.kubeconfig("k0s/edge");
    await world.sweepAfter(3 * DAY);
    expect(await world.api.kubeconfig("k0s/edge")).toBe(first);
  });
});
