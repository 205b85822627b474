import * as z from "zod";
import type { FieldProblem } from "../../../../schemas/api/problem.ts";
import { problemAt } from "../../../../schemas/values/check.ts";
import { listSome } from "../../../../schemas/values/words.ts";
import { unless } from "../../http.ts";
import type { Driver, Offer } from "../../machines/driver.ts";
import { DigitalOcean } from "../client.ts";
import { type LimitedConnection, listAll, send } from "../http.ts";
import type { DropletSize } from "../wire.ts";
import { imageSchema, regionSchema } from "./wire.ts";

export const DEFAULT_IMAGE = "ubuntu-24-04-x64";

/** For one node of a regional load balancer. The API does not give it. */
const BALANCER_PRICE = 12;

export async function readOffer(
  connection: LimitedConnection,
  location: string,
  wanted: Parameters<Driver["offer"]>[0],
): Promise<Offer> {
  const api = new DigitalOcean(connection);
  const [regions, sizes, { dropletLimit }, droplets] = await Promise.all([
    listAll(connection, "/v2/regions", "regions", regionSchema),
    api.sizes(),
    api.account(),
    api.dropletCount(),
  ]);
  // Droplets with GPUs are left out of lists, so one whose create went unanswered could not be found.
  const usable = sizes.filter((size) => size.available !== false && size.regions.includes(location) && !size.gpu_info);
  const asked = usable.filter(({ slug }) => wanted.some(({ size }) => size === slug));
  const offer = {
    prices: Object.fromEntries(asked.map(({ slug, price_monthly }) => [slug, price_monthly])),
    balancerPrice: BALANCER_PRICE,
    room: Math.max(0, dropletLimit - droplets),
  };
  const open = regions.filter(({ available }) => available).map(({ slug }) => slug);
  if (!open.includes(location)) {
    const problem = problemAt(
      ["location"],
      `${location} is not an open region of DigitalOcean.`,
      `Use one of ${open.join(", ")}.`,
    );
    return { ...offer, problems: [problem] };
  }

  const remedy = `Use one of ${listSome(
    usable.map(({ slug }) => slug),
    12,
  )}.`;
  const problems = [...new Set(wanted.map(({ size }) => size))]
    .filter((size) => asked.every(({ slug }) => slug !== size))
    .map((size) => {
      const hasGpus = sizes.some(({ slug, gpu_info }) => slug === size && gpu_info);
      const why = hasGpus ? "has GPUs, and Slipway makes no such Droplets" : `is not on offer in ${location}`;
      return problemAt(["sizes", size], `${size} ${why}.`, remedy);
    });
  for (const name of new Set(wanted.map(({ image = DEFAULT_IMAGE }) => image))) {
    const users = asked.filter(({ slug }) =>
      wanted.some(({ size, image = DEFAULT_IMAGE }) => size === slug && image === name),
    );
    problems.push(...(await imageProblems(connection, location, name, users)));
  }
  return { ...offer, problems };
}

async function imageProblems(
  connection: LimitedConnection,
  location: string,
  name: string,
  sizes: DropletSize[],
): Promise<FieldProblem[]> {
  const request = { method: "GET", path: `/v2/images/${encodeURIComponent(name)}` };
  const image = (await unless(404, send(connection, request, z.object({ image: imageSchema }))))?.image;
  if (!image?.regions.includes(location)) {
    const remedy = `Name an image by its slug, such as ${DEFAULT_IMAGE}, or by its ID.`;
    return [problemAt(["images", name], `DigitalOcean has no image ${name} in ${location}.`, remedy)];
  }
  const needed = image.min_disk_size ?? 0;
  return sizes
    .filter(({ disk }) => (disk ?? needed) < needed)
    .map(({ slug }) =>
      problemAt(["sizes", slug], `${slug} lacks the ${needed} GB of disk that ${name} needs.`, "Use a larger size."),
    );
}
