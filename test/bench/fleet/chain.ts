/** How long each link of a chain of `dependsOn` idles. See docs/operations/change-speed.md. */
import pLimit from "p-limit";
import type { Api } from "../../support/api.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { spread } from "../statistics.ts";
import { readyTimes, startServed } from "./served.ts";
import { verdict } from "./verdict.ts";

const NAMES = Array.from({ length: 10 }, (_, index) => `link-${index}`);
/** Long enough for the last links to be deep in a wait when their turn comes. */
const SECONDS_EACH = 3;

/** From the end of each operation to the first action of the next, which takes in its plan. */
async function gapsBetween(start: (api: Api) => Promise<{ id: string }[]>) {
  const { api, stop } = await startServed({ createCluster: SECONDS_EACH });
  const started = await start(api);
  await readyTimes(api, NAMES.length);
  const operations = await Promise.all(started.map((operation) => api.follow(operation)));
  await stop();
  return operations
    .slice(1)
    .map(({ steps }, index) => (Date.parse(steps[0]!.startedAt!) - Date.parse(operations[index]!.finishedAt!)) / 1000);
}

export async function measureChain() {
  const bare = await gapsBetween((api) => pLimit(1).map(NAMES, (name) => api.apply(aDoksCluster({}, { name }))));
  console.info(`Seconds between applies that a client sends in turn: ${spread(bare, 2)}`);

  const links = NAMES.map((name, index) => ({
    ...aDoksCluster({}, { name }),
    dependsOn: index > 0 ? [`doks/${NAMES[index - 1]}`] : [],
  }));
  const gaps = await gapsBetween((api) => Promise.all(links.map((link) => api.submit(link))));
  console.info(`Seconds between the links: ${spread(gaps, 2)}`);
  verdict("The longest", Math.max(...gaps), 1);
}
