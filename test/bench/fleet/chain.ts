/** How long each link of a chain of `dependsOn` idles. See docs/operations/change-speed.md. */
import type { Api } from "../../support/api.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { spread } from "../statistics.ts";
import { readyTimes, startServed } from "./served.ts";
import { verdict } from "./verdict.ts";

const NAMES = Array.from({ length: 10 }, (_, index) => `link-${index}`);
/** Long enough for the last links to be deep in a wait when their turn comes. */
const SECONDS_EACH = 3;

/** From the end of each operation to the first action of the next, which takes in its plan. */
async function gapsBetween(api: Api, started: { id: string }[]) {
  const operations = await Promise.all(started.map((operation) => api.follow(operation)));
  const failed = operations.find(({ state }) => state !== "Succeeded");
  if (failed) throw new Error(failed.message);
  return operations
    .slice(1)
    .map(({ steps }, index) => (Date.parse(steps[0]!.startedAt!) - Date.parse(operations[index]!.finishedAt!)) / 1000);
}

function report(subject: string, gaps: number[]) {
  console.info(`Seconds between ${subject}: ${spread(gaps, 2)}`);
  verdict("The longest", Math.max(...gaps), 1);
}

export async function measureChain() {
  const { api, stop } = await startServed({ createCluster: SECONDS_EACH, deleteCluster: SECONDS_EACH });
  const submit = (name: string, before?: string) =>
    api.submit({ ...aDoksCluster({}, { name }), dependsOn: before ? [`doks/${before}`] : [] });

  const applies = await Promise.all(NAMES.map((name, index) => submit(name, NAMES[index - 1])));
  await readyTimes(api, NAMES.length);
  report("applies", await gapsBetween(api, applies));

  const deletions = [];
  for (const name of NAMES.toReversed())
    deletions.push(await api.submitApproval(await api.requestDeletion(`doks/${name}`)));
  await readyTimes(api, 0);
  report("deletions", await gapsBetween(api, deletions));

  const byHand = [];
  for (const name of NAMES) byHand.push(await api.follow(await submit(name)));
  console.info(`Seconds between applies that a client sends in turn: ${spread(await gapsBetween(api, byHand), 2)}`);
  await stop();
}
