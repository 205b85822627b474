import { it } from "vitest";
import { runConsole } from "../support/console.ts";
import { storeFleet } from "../support/copies.ts";
import { aDoksCluster } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";
import { region, sharedBrowser, shows } from "./page.ts";

const open = sharedBrowser();

it("reads a real service's 1,000 resources with one request a refresh", async (test) => {
  const world = await startWorld();
  await storeFleet(world, 1000);
  const running = await runConsole({ SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token });
  test.onTestFinished(async () => void (await running.stop()));

  const page = await open(test, "about:blank");
  const asked: string[] = [];
  page.on("request", (request) => void asked.push(request.url().slice(running.url.length)));
  const aboutResources = () => asked.filter((path) => path.startsWith("/v1/") && path !== "/v1/service");
  await page.clock.install();
  await page.goto(running.link);
  await shows(region(page, "Summary"), "1,000");
  test.expect(aboutResources()).toEqual(["/v1/resources"]);

  await world.api.apply(aDoksCluster({}, { name: "new" }));
  await page.clock.fastForward("00:30");
  await shows(region(page, "Summary"), "1,001");
  test.expect(aboutResources()).toEqual(["/v1/resources", "/v1/resources"]);
});
