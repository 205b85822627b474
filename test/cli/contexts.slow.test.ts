import { describe, it } from "vitest";
import { RetryDelays, retryAfterMs } from "../../client/backoff.ts";
import { chooseTarget, regionInHost } from "../../client/service/target.ts";
import { runCli } from "../support/cli.ts";
import { folderWith } from "./fixtures.ts";

const at = (port: number) => `http://127.0.0.1:${port}`;
const contexts = [1, 2].map((port) => ({ name: `c${port}`, endpoint: at(port) }));
const FILE = "slipway/contexts.json";
const SAVED = { [FILE]: JSON.stringify({ format: 1, current: "c1", contexts }) };

describe.concurrent("contexts", () => {
  it.for([
    [{}, {}, "1"],
    [{}, { SLIPWAY_HOME: "/home" }, undefined],
    [{}, { SLIPWAY_HOME: "/home", SLIPWAY_CONTEXT: "c2" }, "2"],
    [{}, { SLIPWAY_CONTEXT: "c2", SLIPWAY_STACK: "S", SLIPWAY_ENDPOINT: at(3) }, "3"],
    [{ context: "c2" }, { SLIPWAY_ENDPOINT: at(3) }, "2"],
    [{ context: "embedded" }, { SLIPWAY_ENDPOINT: at(3) }, undefined],
  ] as const)("with the flags %o and the settings %o choose port %s", async ([flags, settings, port], test) => {
    const env = { ...settings, XDG_CONFIG_HOME: folderWith(test, SAVED) };
    test.expect((await chooseTarget({ env, flags }))?.endpoint.port).toBe(port);
  });

  it.for([
    ['{ "format": 2 }', "c1", "newer Slipway"],
    ["{", "c1", "is damaged"],
    [SAVED[FILE], "c3", 'no context "c3"'],
  ] as const)("never fall back on the embedded service (%#)", async ([content, context, said], test) => {
    const env = { XDG_CONFIG_HOME: folderWith(test, { [FILE]: content }) };
    await test.expect(chooseTarget({ env, flags: { context } })).rejects.toThrow(said);
  });

  it("are added, used and deleted", async (test) => {
    const env = { XDG_CONFIG_HOME: folderWith(test, SAVED) };
    const context = async (line: string) => (await runCli(["context", ...line.split(" ")], { env })).stdout;
    test.expect(await context(`add c3 --endpoint ${at(3)}`)).toContain("slipway context use c3");
    await context("use c2");
    test.expect(await context("delete c2")).toContain('The current context is "embedded"');
    test.expect(JSON.parse(await context("list -o json"))).toEqual([
      { name: "embedded", current: true },
      { name: "c1", endpoint: at(1), current: false },
      { name: "c3", endpoint: at(3), current: false },
    ]);
  });
});

it.for([
  ["abc.execute-api.eu-west-1.amazonaws.com", "eu-west-1"],
  ["abc.execute-api.cn-north-1.amazonaws.com.cn", "cn-north-1"],
  ["slipway.example.com", undefined],
])("reads the region of %s", ([host, region], { expect }) => {
  expect(regionInHost(new URL(`https://${host}`))).toBe(region);
});

it("backs off for as long as it may, and never for less than it is asked", ({ expect }) => {
  const backoff = new RetryDelays({ longestMs: 5000, totalMs: 60_000 });
  expect(backoff.next(retryAfterMs(new Date(9000).toUTCString(), 2000))).toBeGreaterThanOrEqual(7000);
  while (backoff.next(retryAfterMs("soon", 0)) !== undefined);
  expect(backoff.waitedMs).toBeGreaterThanOrEqual(60_000);
  expect(backoff.waitedMs).toBeLessThan(67_500);
});
