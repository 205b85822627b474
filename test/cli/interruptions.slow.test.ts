import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, it, vi } from "vitest";
import { spawnCli } from "../support/cli.ts";
import { doks } from "./fixtures.ts";
import { anOperation, aResource, scriptedService } from "./scripted-service.ts";

const POLL = /^GET \/v1\/operations\/op/;
const running = anOperation({ state: "Running" });
const rollout = {
  id: "r1",
  state: "Running",
  message: "",
  requestedBy: "test",
  createdAt: "2026-01-01T00:00:00Z",
  soak: "0s",
  waves: [{ selector: "100%", size: 1, soak: "0s" }],
  wavesDone: 0,
  wavesSubmitted: 1,
};

describe.concurrent("Ctrl-C", () => {
  it.for<[line: string, waitsOn: RegExp, said: string, next: string]>([
    ["apply -f - --yes", POLL, "still working on doks/a.", "slipway --endpoint URL reconcile doks/a"],
    ["delete doks/a --yes", /^DELETE [^?]*$/, "may have accepted doks/a", "run this command again"],
    ["plan -f -", POLL, "Nothing was changed.", ""],
    ["backup doks/a", POLL, "still working on doks/a.", "slipway --endpoint URL reconcile doks/a"],
    ["cancel doks/a", POLL, "may still be running on doks/a.", "slipway --endpoint URL get doks/a --watch"],
    ["pause doks/a", POLL, "may still be running on doks/a.", "slipway --endpoint URL get doks/a --watch"],
    ["ssh-key rotate", POLL, "the old key stays in use", "slipway --endpoint URL ssh-key rotate"],
    ["rollout watch r1", /rollouts\/r1/, "still carrying out rollout r1", "slipway --endpoint URL rollout watch r1"],
    ["get --watch", /resources$/, "still working on doks/a.", "slipway --endpoint URL get doks/a --watch"],
  ])("during %s says what goes on, even while a request hangs", async ([line, waitsOn, said, next], test) => {
    const { on, url, received } = await scriptedService(test);
    const busy = aResource({ operationId: "op", isBusy: true });
    on(/^(PUT|POST)/, running);
    on(/dryRun=true/, anOperation());
    on(/^DELETE [^?]*$/, "keep waiting");
    on(POLL, running, "keep waiting");
    on(/^GET .*resources\/\w+\/a$/, busy);
    on(/resources$/, { items: [busy] }, "keep waiting");
    on(/rollouts\/r1/, rollout, "keep waiting");
    on(/rotation/, { publicKey: "old", nextPublicKey: "new", trials: [running] });

    const child = spawnCli([...line.split(" "), "--endpoint", url], { env: { SLIPWAY_TOKEN: "t" }, stdin: doks("a") });
    test.onTestFinished(() => void child.kill());
    const ended = Promise.all([text(child.stderr), once(child, "exit")]);
    await vi.waitUntil(() => received.some((each) => each.isWaiting && waitsOn.test(each.line)), { timeout: 60_000 });
    child.kill("SIGINT");
    const [stderr, [code]] = await ended;
    test.expect(code).toBe(130);
    test.expect(stderr).toContain(said);
    test.expect(stderr).toContain(next.replace("URL", url));
  });

  it("names what it had not yet submitted", async (test) => {
    const { on, env, received } = await scriptedService(test);
    on(/^GET \/v1\/resources$/, { items: [] });
    on(/^POST/, "keep waiting");
    const child = spawnCli(["reconcile", ..."abcdefghij".split("").map((name) => `doks/${name}`)], { env });
    test.onTestFinished(() => void child.kill());
    await vi.waitUntil(() => received.some(({ isWaiting }) => isWaiting), { timeout: 60_000 });
    child.kill("SIGINT");
    test.expect(await text(child.stderr)).toContain("Not submitted: doks/i, doks/j.");
  });
});

it("keeps watching through a service's trouble", async (test) => {
  const { on, env } = await scriptedService(test);
  on(/resources$/, { items: [aResource()] }, ...Array(8).fill(500), { items: [aResource({ phase: "Ready" })] }, 401);
  const child = spawnCli(["get", "--watch"], { env });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  test.expect(stdout).toMatch(/^\S+ {2}doks\/a {2}Applying.*\n\S+ {2}doks\/a {2}Ready.*\n$/);
  test.expect(stderr).toContain("Trying again.");
});
