import { randomUUID } from "node:crypto";
import * as z from "zod";
import { ok, type SimulatedReply } from "../../reply.ts";
import { describeRegion } from "../catalog.ts";
import { unprocessable } from "../errors.ts";
import { parse, regionSlug } from "../requests.ts";
import { type DoCall, type DoRoute, found, listed, paged, route } from "../routes/route.ts";
import type { DoWorld, Team } from "../state.ts";
import { endTime } from "../timeline.ts";
import { timestamp } from "../wire.ts";
import { vpcIn } from "./placement.ts";
import { type BalancerRecord, isLeaving } from "./state.ts";

const BALANCERS = "/v2/load_balancers";

const port = z.int().min(1).max(65_535);
const protocol = z.enum(["http", "https", "http2", "tcp", "udp"]);
const seconds = z.int().min(3).max(300);
const threshold = z.int().min(2).max(10);

/** A PUT takes the same, and so resets what it leaves out. Targets are chosen by ID only, and not by a tag. */
const balancerRequest = z.object({
  name: z.string().regex(/^[a-zA-Z0-9.-]{1,255}$/),
  region: regionSlug,
  vpc_uuid: z.guid().optional(),
  type: z.enum(["REGIONAL", "REGIONAL_NETWORK"]).default("REGIONAL"),
  network: z.enum(["EXTERNAL", "INTERNAL"]).default("EXTERNAL"),
  size_unit: z.int().min(1).max(100).default(1),
  http_idle_timeout_seconds: z.int().min(30).max(600).default(60),
  droplet_ids: z.array(z.int()).default([]),
  tag: z.literal("", "is not simulated").default(""),
  forwarding_rules: z
    .array(z.object({ entry_protocol: protocol, entry_port: port, target_protocol: protocol, target_port: port }))
    .min(1),
  health_check: z
    .object({
      protocol: z.enum(["http", "https", "tcp"]).default("http"),
      port: port.default(80),
      check_interval_seconds: seconds.default(10),
      response_timeout_seconds: seconds.default(5),
      unhealthy_threshold: threshold.default(5),
      healthy_threshold: threshold.default(3),
    })
    .prefault({}),
});
export type BalancerSettings = Omit<z.infer<typeof balancerRequest>, "name" | "vpc_uuid">;

export const balancerRoutes: DoRoute[] = [
  route("GET", BALANCERS, ["load_balancer:read"], (call) =>
    paged(call, "load_balancers", listed(call, call.team.balancers), (each) => describeBalancer(call, each)),
  ),
  route("POST", BALANCERS, ["load_balancer:create"], (call) => ({
    status: 202,
    body: { load_balancer: describeBalancer(call, addBalancer(call, call.team, call.body)) },
  })),
  route("GET", `${BALANCERS}/:id`, ["load_balancer:read"], (call) =>
    ok({ load_balancer: describeBalancer(call, found(call, call.team.balancers)) }),
  ),
  route("PUT", `${BALANCERS}/:id`, ["load_balancer:update"], (call) => {
    const balancer = findActive(call);
    const { name, vpc_uuid: _, ...settings } = parse(balancerRequest, call.body);
    if (settings.region !== balancer.settings.region) throw unprocessable("the region cannot be changed");
    checkTargets(call.team, balancer.vpcId, settings.droplet_ids);
    setTargets(call, Object.assign(balancer, { name, settings }), settings.droplet_ids);
    return ok({ load_balancer: describeBalancer(call, balancer) });
  }),
  route("DELETE", `${BALANCERS}/:id`, ["load_balancer:delete"], (call) => {
    removeBalancer(call, call.team, found(call, call.team.balancers));
    return { status: 204 };
  }),
  route("POST", `${BALANCERS}/:id/droplets`, ["load_balancer:update"], (call) => changeTargets(call, "add")),
  route("DELETE", `${BALANCERS}/:id/droplets`, ["load_balancer:update"], (call) => changeTargets(call, "remove")),
];

export function addBalancer(world: DoWorld, team: Team, request: unknown): BalancerRecord {
  const { name, vpc_uuid, ...settings } = parse(balancerRequest, request);
  if (team.balancers.some((other) => other.name === name))
    throw unprocessable("There is already a load balancer with that name");
  const vpcId = vpcIn(team, world.now, settings.region, vpc_uuid).id;
  checkTargets(team, vpcId, settings.droplet_ids);
  const readyAt = endTime(world, "createBalancer");
  const balancer = { id: randomUUID(), name, vpcId, settings, createdAt: world.now, readyAt };
  team.balancers.push(balancer);
  setTargets(world, balancer, settings.droplet_ids);
  return balancer;
}

export function removeBalancer({ hardware }: DoWorld, team: Team, { id }: BalancerRecord): void {
  team.balancers = team.balancers.filter((other) => other.id !== id);
  hardware.run(id, (each) => each.destroyBalancer(id));
}

export function setTargets({ hardware }: DoWorld, balancer: BalancerRecord, ids: number[]): void {
  balancer.settings.droplet_ids = ids;
  const ports = balancer.settings.forwarding_rules.map((rule) => rule.entry_port);
  hardware.run(balancer.id, async (each) => {
    balancer.address = await each.balance(balancer.id, ports, ids.map(String));
  });
}

function changeTargets(call: DoCall, change: "add" | "remove"): SimulatedReply {
  const balancer = findActive(call);
  const ids = parse(z.object({ droplet_ids: z.array(z.int()).min(1) }), call.body).droplet_ids;
  if (change === "add") checkTargets(call.team, balancer.vpcId, ids);
  const others = balancer.settings.droplet_ids.filter((id) => !ids.includes(id));
  setTargets(call, balancer, change === "add" ? [...others, ...ids] : others);
  return { status: 204 };
}

function checkTargets({ droplets }: Team, vpcId: string, ids: number[]): void {
  const fit = droplets.filter((droplet) => droplet.vpcId === vpcId && !isLeaving(droplet));
  const unfit = ids.find((id) => fit.every((droplet) => droplet.id !== id));
  if (unfit) throw unprocessable(`Droplet ${unfit} is not in the load balancer's VPC`);
}

const isActive = ({ now }: DoWorld, { readyAt, address }: BalancerRecord): boolean =>
  readyAt <= now && address !== undefined;

function findActive(call: DoCall): BalancerRecord {
  const balancer = found(call, call.team.balancers);
  if (isActive(call, balancer)) return balancer;
  throw unprocessable("Load Balancer can't be updated while it processes previous actions");
}

function describeBalancer(world: DoWorld, balancer: BalancerRecord): object {
  const { id, name, vpcId, settings, createdAt, address } = balancer;
  return {
    id,
    name,
    ...settings,
    ...(isActive(world, balancer) ? { status: "active", ip: address } : { status: "new", ip: "" }),
    region: describeRegion(settings.region),
    vpc_uuid: vpcId,
    created_at: timestamp(createdAt),
  };
}
