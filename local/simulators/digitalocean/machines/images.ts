import { ok, orNotFound } from "../../reply.ts";
import { REGIONS } from "../catalog.ts";
import { type DoRoute, paged, route } from "../routes/route.ts";

const IMAGES = [
  { id: 195_932_981, slug: "ubuntu-24-04-x64", distribution: "Ubuntu", name: "24.04 (LTS) x64" },
  { id: 159_651_797, slug: "ubuntu-22-04-x64", distribution: "Ubuntu", name: "22.04 (LTS) x64" },
  { id: 191_457_505, slug: "debian-12-x64", distribution: "Debian", name: "12 x64" },
].map((image) => ({
  ...image,
  type: "base",
  public: true,
  status: "available",
  min_disk_size: 7,
  regions: REGIONS.map(({ slug }) => slug),
}));

export function imageOf(idOrSlug: unknown): (typeof IMAGES)[number] | undefined {
  return IMAGES.find(({ id, slug }) => id === idOrSlug || slug === idOrSlug);
}

export const imageRoutes: DoRoute[] = [
  route("GET", "/v2/images", ["image:read"], (call) => paged(call, "images", IMAGES, (image) => image)),
  route("GET", "/v2/images/:id", ["image:read"], ({ params }) =>
    ok({ image: orNotFound(imageOf(Number(params.id) || params.id)) }),
  ),
];
