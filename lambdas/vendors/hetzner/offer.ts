import * as z from "zod";
import type { FieldProblem } from "../../../schemas/api/problem.ts";
import { suggestOneOf } from "../../../schemas/values/suggest.ts";
import { toCents } from "../../../schemas/values/words.ts";
import { unless, type VendorConnection } from "../http.ts";
import type { Driver, Offer } from "../machines/driver.ts";
import { listAll, send, under } from "./http.ts";

export const DEFAULT_IMAGE = "ubuntu-24.04";
/** The smallest. It takes 5 services and 25 targets. */
export const BALANCER_TYPE = "lb11";

const prices = z.array(z.object({ location: z.string(), price_monthly: z.object({ net: z.coerce.number() }) }));
const pricingSchema = z.object({
  currency: z.string(),
  primary_ips: z.array(z.object({ type: z.string(), prices })),
  load_balancer_types: z.array(z.object({ name: z.string(), prices })),
});
const sizeSchema = z.object({
  name: z.string(),
  architecture: z.string(),
  prices,
  locations: z.array(
    z.object({
      name: z.string(),
      available: z.boolean(),
      deprecation: z.object({ unavailable_after: z.string() }).nullable(),
    }),
  ),
});
const imageSchema = z.object({ architecture: z.string(), status: z.string() });

export const listLocations = (connection: VendorConnection) =>
  listAll(connection, "locations", z.object({ name: z.string(), network_zone: z.string() }));

/** Prices are without VAT. The API does not tell a project's limits. */
export async function readOffer(
  connection: VendorConnection,
  location: string,
  wanted: Parameters<Driver["offer"]>[0],
): Promise<Offer> {
  const [locations, sizes, pricing] = await Promise.all([
    listLocations(connection).then((all) => all.map(({ name }) => name)),
    listAll(connection, "server_types", sizeSchema),
    send(connection, { method: "GET", path: "/pricing" }, under("pricing", pricingSchema)),
  ]);
  const priceOf = (item: { prices: z.infer<typeof prices> } | undefined): number =>
    item?.prices.find((price) => price.location === location)?.price_monthly.net ?? 0;
  const addressPrice = priceOf(pricing.primary_ips.find(({ type }) => type === "ipv4"));
  const offer = {
    prices: Object.fromEntries(sizes.map((size) => [size.name, toCents(priceOf(size) + addressPrice)])),
    balancerPrice: priceOf(pricing.load_balancer_types.find(({ name }) => name === BALANCER_TYPE)),
    currency: pricing.currency,
  };
  if (!locations.includes(location)) {
    const problem = { message: "is not one of Hetzner's locations.", remedy: suggestOneOf(location, locations) };
    return { ...offer, problems: [{ path: ["location"], ...problem }] };
  }

  const isOnSale = ({ name, available, deprecation }: z.infer<typeof sizeSchema>["locations"][number]): boolean =>
    name === location &&
    available &&
    !(deprecation && Date.parse(deprecation.unavailable_after) < connection.clock.now());
  const onSale = sizes.filter((size) => size.locations.some(isOnSale)).map(({ name }) => name);
  const problems = new Map<string, FieldProblem>();
  const report = (path: string[], message: string, remedy: string) =>
    problems.set(path.join(), { path, message, remedy });
  const checked = new Set<string>();
  for (const { size, image = DEFAULT_IMAGE } of wanted) {
    const architecture = sizes.find(({ name }) => name === size)?.architecture;
    if (architecture === undefined)
      report(["sizes", size], "is not one of Hetzner's sizes.", suggestOneOf(size, onSale));
    else if (!onSale.includes(size))
      report(["sizes", size], `cannot be ordered in ${location} now.`, `Use one of: ${onSale.join(", ")}.`);
    else if (!checked.has(`${image} ${architecture}`)) {
      checked.add(`${image} ${architecture}`);
      if (!(await hasImage(connection, image, architecture)))
        report(
          ["images", image],
          `is not an image that Hetzner has for ${size}.`,
          "Use a name or an ID from: hcloud image list",
        );
    }
  }
  return { ...offer, problems: [...problems.values()] };
}

/** A name stands for one image of each architecture. A snapshot has only an ID. */
async function hasImage(connection: VendorConnection, image: string, architecture: string): Promise<boolean> {
  const found = /^\d+$/.test(image)
    ? [await unless(404, send(connection, { method: "GET", path: `/images/${image}` }, under("image", imageSchema)))]
    : await listAll(connection, "images", imageSchema, { name: image, architecture, include_deprecated: "true" });
  return found.some((each) => each?.architecture === architecture && each.status === "available");
}
