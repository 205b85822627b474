import { expect, it } from "vitest";
import { SIMULATOR_TOKEN } from "../../local/simulators/digitalocean/index.ts";
import { LockstepClock, MINUTE } from "../support/clock.ts";
import { aDoksCluster } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";

const CLUSTERS = 100;

/** Returns the requests, and the minutes after which each cluster was Ready, in order. */
async function createAll(createCluster: number) {
  const clock = new LockstepClock();
  const accounts = [{ token: SIMULATOR_TOKEN, dropletLimit: 1000 }];
  const { api, digitalOcean, logs, runtime } = await startWorld({
    clock,
    digitalOcean: { accounts, durations: { createCluster, addNodes: 0 } },
  });
  clock.runners = () => CLUSTERS - logs.filter(({ message }) => message === "Operation finished").length;
  const start = clock.now();

  const names = Array.from({ length: CLUSTERS }, (_, index) => `team-${index}`);
  await Promise.all(names.map((name) => api.submit(aDoksCluster({}, { name }))));
  await runtime.workflows.idle();

  const statuses = (await api.list()).map(({ status }) => status);
  expect(statuses.map(({ phase }) => phase)).toEqual(Array(CLUSTERS).fill("Ready"));
  expect(digitalOcean.requests.filter(({ status }) => status === 429)).toEqual([]);
  const minutes = statuses.map(({ checkedAt }) => (Date.parse(checkedAt!) - start) / MINUTE);
  return { requests: digitalOcean.requests.length, minutes: minutes.sort((a, b) => a - b) };
}

it("finishes 100 clusters that are ready at once in turn, inside one token's limits", async () => {
  const { requests, minutes } = await createAll(0);
  expect(requests).toBeLessThan(4.5 * CLUSTERS);
  expect(minutes[24]).toBeLessThan(0.5);
  expect(minutes[49]).toBeLessThan(1.25);
  expect(minutes[99]).toBeLessThan(2);
});

it("shares the polls of 100 clusters that each take 20 minutes", async () => {
  const { requests, minutes } = await createAll(1200);
  expect(requests).toBeLessThan(8 * CLUSTERS);
  expect(minutes[99]).toBeLessThan(24);
});
