/** How soon the console can be used, in real Chromium, with 1,000 resources and with one: `npm run bench:console`. */
import { loadavg } from "node:os";
import { launchChromium } from "../console/browser.ts";
import { runConsole } from "../support/console.ts";
import { storeFleet } from "../support/copies.ts";
import { createWorld } from "../support/world.ts";
import { median, spread } from "./statistics.ts";

const RUNS = 11;
const LONGEST_MEDIAN_MS = 1000;

async function serve(size: number) {
  const world = await createWorld();
  await storeFleet(world, size);
  const running = await runConsole({ SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token });
  return { size, world, running, visits: [] as Awaited<ReturnType<typeof visit>>[] };
}

/** In a new page, with nothing cached. Times are the page's own, and end when the frame has been drawn. */
async function visit(link: string) {
  const page = await browser.newPage({ reducedMotion: "reduce" });
  await page.addInitScript(`
    const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    window.measured = (async () => {
      while (!document.querySelector("tbody a")) await drawn();
      const listed = await drawn();
      const search = Object.assign(document.querySelector("input[type=search]"), { value: "doks/staging" });
      search.dispatchEvent(new Event("input", { bubbles: true }));
      while (document.querySelectorAll("tbody a").length !== 1) await drawn();
      const lists = performance.getEntriesByType("resource").filter(({ name }) => name.includes("/v1/resources"));
      const bytes = lists.reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0);
      return { listed, searched: (await drawn()) - listed, requests: lists.length, bytes };
    })();
  `);
  await page.goto(link);
  const measured = await page.evaluate<Record<"listed" | "searched" | "requests" | "bytes", number>>("measured");
  await page.close();
  return measured;
}

const browser = await launchChromium();
const fleets = [await serve(1), await serve(1000)];
// In turns, so that a busy moment falls on both alike.
for (let run = 0; run < RUNS; run++) {
  for (const { running, visits } of fleets) visits.push(await visit(running.link));
}
await browser.close();
for (const { running, world } of fleets) await running.stop().then(world.stop);

const rows = fleets.map(({ size, visits }) => {
  const of = (figure: keyof (typeof visits)[0]) => visits.map((each) => each[figure]);
  if (median(of("listed")) > LONGEST_MEDIAN_MS || Math.max(...of("requests")) > 1) {
    console.error(`A list of ${size} takes over ${LONGEST_MEDIAN_MS} ms, or more than one request.`);
    process.exitCode = 1;
  }
  return {
    resources: size,
    "listed, ms": spread(of("listed"), 0),
    "a search, ms": spread(of("searched"), 0),
    requests: Math.max(...of("requests")),
    KiB: Math.round(median(of("bytes")) / 1024),
  };
});
console.table(rows);
console.log(`Load average over the last minute: ${loadavg()[0]!.toFixed(1)}`);
