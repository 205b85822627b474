import * as z from "zod";
import { LIMITS } from "../../api/limits.ts";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, duplicatesIn, problemAt, rule, saying } from "../../values/check.ts";
import { spanSchema } from "../../values/duration.ts";
import { isRecord, listAt, valueAt } from "../../values/path.ts";
import { canonical, isPrivate } from "../../values/ranges.ts";
import { flag, like, matching, nameSchema, settings } from "../fields.ts";
import { checkHost, hostSchema } from "./host.ts";
import { MACHINE_VENDOR_NAMES } from "./machine-vendors.ts";

/** The name of the controllers' pool. */
export const CONTROLLERS = "controller";

const slug = matching(/^\w[\w.-]{0,62}$/, "is not one of the vendor's names", "Use letters, digits, dots and hyphens.");
const { installFlags, environment, files, hooks, noTaints } = hostSchema.shape;

const groupShape = {
  size: slug.describe(
    "The vendor's name for the size, such as cpx22. Changing it replaces the machines one at a time.",
  ),
  image: slug
    .optional()
    .describe("An image with cloud-init. Default: Ubuntu 24.04. Changing it replaces the machines."),
  installFlags,
  environment,
  files,
  hooks,
};

/** A group's fields are a host's, and the same rules hold. */
const checkAs = (role: string) => rule((group) => (isRecord(group) ? checkHost({ role, ...group }) : []));

const controllersSchema = closed({
  ...groupShape,
  count: z
    .int()
    .refine((count) => [1, 3, 5, 7].includes(count), saying("is no good number for etcd", "Use 1, 3, 5 or 7."))
    .default(1)
    .describe("1, 3, 5 or 7. More than one get a load balancer."),
  role: z
    .enum(["controller", "controller+worker"])
    .default("controller")
    .describe("Whether they run pods too. Changing it replaces the machines."),
  noTaints,
}).check(checkAs("controller"));

const poolSchema = closed({
  name: matching(
    /^[a-z]([a-z0-9-]{0,18}[a-z0-9])?$/,
    "is not a pool's name",
    "Use up to 20 lower-case letters, digits and hyphens.",
  )
    .refine((name) => name !== CONTROLLERS, saying("is the controllers' name", "Choose another."))
    .describe("Its name, which its machines and Nodes have in theirs."),
  ...groupShape,
  count: z.int().min(0).max(LIMITS.machines).describe("How many workers it has."),
}).check(checkAs("worker"));

function checkPools(pools: unknown): FieldProblem[] {
  const nameOf = (pool: unknown): string | undefined => z.string().safeParse(valueAt(pool, ["name"])).data;
  const all = listAt(pools, []);
  const total = all.reduce<number>((sum, pool) => sum + (Number(valueAt(pool, ["count"])) || 0), 0);
  return [
    ...duplicatesIn(all, nameOf, (_name, index) =>
      problemAt([index, "name"], "is that of an earlier pool", "Rename it."),
    ),
    ...(all.length > 1 && total > LIMITS.machines
      ? [problemAt([], `has ${total} machines`, `Keep to ${LIMITS.machines}, which is what a private network takes.`)]
      : []),
  ];
}

/** Hetzner refuses host bits, and rewrites any other spelling, which would then be drift for ever. */
function rangeLike(format: z.ZodType<string>, what: string, example: string): z.ZodString {
  return like(format, what, example).check(
    rule((value) => {
      const range = format.safeParse(value).data;
      if (range === undefined || range === canonical(range)) return [];
      return [problemAt([], "has host bits, or is not in its shortest form", `Write it as ${canonical(range)}.`)];
    }),
  );
}

/** What both vendors take. */
const networkRange = z.cidrv4().pipe(
  z
    .string()
    .regex(/\/(1[6-9]|2[0-4])$/)
    .refine(isPrivate),
);

export const machinesSchema = closed({
  provider: z.enum(MACHINE_VENDOR_NAMES).describe("Where the machines are. It cannot change."),
  location: slug.describe("The vendor's location or region, such as fsn1 or fra1. It cannot change."),
  credential: nameSchema.default("default").describe("The name of the vendor's token."),
  controllers: controllersSchema
    .optional()
    .describe("The control plane. Leave it out if spec.hosts has the controllers."),
  pools: z.array(poolSchema).max(50).default([]).check(rule(checkPools)).describe("Groups of workers."),
  network: rangeLike(networkRange, "a private IPv4 range from /16 to /24", "10.16.0.0/20")
    .optional()
    .describe("The private network's range. Default: a free /20 in 10.16.0.0/12. It cannot change."),
  allowSsh: z
    .array(rangeLike(z.union([z.cidrv4(), z.cidrv6()]), "an address range", "203.0.113.0/24"))
    .max(20)
    .optional()
    .describe("Who may reach SSH, besides a service with a fixed address. With neither, anyone may."),
  cloudProvider: flag.describe(
    "Leaves nodes for the vendor's cloud controller manager to initialize, which you install.",
  ),
  healing: settings("Replacing machines that have died. The plan asks for its approval once.", {
    enabled: z.boolean().default(true).describe("If false, a dead machine is only reported."),
    after: spanSchema("5s", "1d")
      .default("4m")
      .describe("How long a machine is down before its restart, and again before its replacement."),
    perHour: z.int().min(1).max(20).default(2).describe("The most replacements in an hour."),
  }),
});
export type MachinesSpec = z.infer<typeof machinesSchema>;

/** The controllers, or a pool. */
export type Group = Omit<z.infer<typeof controllersSchema>, "role"> & {
  name: string;
  role: "controller" | "controller+worker" | "worker";
};

export function groupsOf(machines: MachinesSpec | undefined): Group[] {
  const { controllers, pools = [] } = machines ?? {};
  return [
    ...(controllers ? [{ ...controllers, name: CONTROLLERS }] : []),
    ...pools.map((pool) => ({ ...pool, role: "worker" as const })),
  ];
}
