import * as z from "zod";
import type { Hardware } from "../../machines.ts";
import { ok, orNotFound, type SimulatedReply } from "../../reply.ts";
import { hasScope } from "../accounts.ts";
import { regionsOf, SIZES } from "../catalog.ts";
import { unprocessable } from "../errors.ts";
import { parse, regionSlug, tagName } from "../requests.ts";
import { type DoCall, type DoRoute, found, listed, paged, route } from "../routes/route.ts";
import type { DoWorld, Team } from "../state.ts";
import { registerTag } from "../tags.ts";
import { endTime } from "../timeline.ts";
import { setTargets } from "./balancers.ts";
import { imageOf } from "./images.ts";
import { freeAddress, vpcIn } from "./placement.ts";
import { type ActionRecord, type DropletRecord, isLeaving, pendingAction } from "./state.ts";
import { describeAction, describeDroplet, nodesAsDroplets, sizeOf, volumesOf } from "./views.ts";

const DROPLETS = "/v2/droplets";
const DROPLET = `${DROPLETS}/:id`;

const find = (call: DoCall): DropletRecord => found(call, call.team.droplets);

export const dropletRoutes: DoRoute[] = [
  route("GET", DROPLETS, ["droplet:read"], listDroplets),
  route("POST", DROPLETS, ["droplet:create"], createDroplet),
  route("GET", DROPLET, ["droplet:read"], (call) => ok({ droplet: describeDroplet(call, find(call)) })),
  route("DELETE", DROPLET, ["droplet:delete"], (call) => {
    if (!isLeaving(find(call))) destroy(call, call.team, findIdle(call));
    return { status: 204 };
  }),
  route("POST", `${DROPLET}/actions`, ["droplet:update"], act),
  route("GET", `${DROPLET}/actions`, ["droplet:read"], (call) =>
    paged(call, "actions", find(call).actions.toReversed(), (action) => describeAction(call, find(call), action)),
  ),
  route("GET", `${DROPLET}/actions/:action`, ["droplet:read"], (call) => {
    const action = orNotFound(find(call).actions.find(({ id }) => String(id) === call.params.action));
    return ok({ action: describeAction(call, find(call), action) });
  }),
  route("GET", `${DROPLET}/destroy_with_associated_resources`, ["droplet:read"], (call) => {
    const visible = volumesOf(call.team, find(call)).filter(() => hasScope(call.grant, "block_storage:read"));
    const volumes = visible.map(({ id, name, gigabytes }) => ({ id, name, cost: (gigabytes / 10).toFixed(2) }));
    return ok({ reserved_ips: [], floating_ips: [], snapshots: [], volumes, volume_snapshots: [] });
  }),
];

/** Those with GPUs are listed apart. */
function listDroplets(call: DoCall): SimulatedReply {
  const { tag_name: tag, name, type } = call.query;
  if (tag && (name || type)) throw unprocessable("tag_name cannot be combined with name or type");
  const matching = [...nodesAsDroplets(call, call.team), ...listed(call, call.team.droplets)]
    .filter((droplet) => (!tag || droplet.tags.includes(tag)) && (!name || droplet.name === name))
    .filter((droplet) => Boolean(sizeOf(droplet).gpu) === (type === "gpus"));
  return paged(call, "droplets", matching, (droplet) => describeDroplet(call, droplet));
}

const dropletCreate = z.object({
  name: z
    .string()
    .max(255)
    .regex(/^[a-zA-Z0-9]?[a-z0-9A-Z.-]*[a-z0-9A-Z]$/, "Only valid hostname characters are allowed"),
  region: regionSlug.default("nyc1"),
  size: z.string(),
  image: z.union([z.string(), z.int()]),
  ssh_keys: z.array(z.union([z.string(), z.int()])).default([]),
  tags: z.array(tagName).nullish(),
  user_data: z
    .string()
    .refine((text) => Buffer.byteLength(text) <= 64 * 1024, "is over 64 KiB")
    .default(""),
  vpc_uuid: z.string().optional(),
});

function createDroplet(call: DoCall): SimulatedReply {
  const { team, now } = call;
  const { name, region, user_data: userData, ...request } = parse(dropletCreate, call.body);
  const size = SIZES.find(({ slug }) => slug === request.size);
  if (!size) throw unprocessable("You specified an invalid size for Droplet creation.");
  if (!regionsOf(size).includes(region) || team.soldOutSizes.includes(size.slug))
    throw unprocessable("Size is not available in this region.");
  const image = imageOf(request.image);
  if (!image) throw unprocessable("You specified an invalid image for Droplet creation.");
  if (nodesAsDroplets(call, team).length + team.droplets.length >= team.dropletLimit)
    throw unprocessable("creating this/these droplet(s) will exceed your droplet limit");
  const sshKeys = request.ssh_keys.map((named) => {
    const key = team.keys.find(({ id, fingerprint }) => String(id) === String(named) || fingerprint === named);
    if (!key) throw unprocessable(`${named} are invalid key identifiers for Droplet creation.`);
    return key.publicKey;
  });
  const vpc = vpcIn(team, now, region, request.vpc_uuid);
  const privateAddress = freeAddress(team, vpc);
  const droplet: DropletRecord = {
    id: ++call.state.lastDropletId,
    name,
    region,
    size: size.slug,
    image: image.slug,
    vpcId: vpc.id,
    tags: (request.tags ?? []).map((tag) => registerTag(call, tag)),
    userData,
    privateAddress,
    isOn: true,
    createdAt: now,
    actions: [],
  };
  team.droplets.push(droplet);
  const action = start(call, droplet, "create", async (hardware, id) => {
    Object.assign(droplet, await hardware.boot({ id, name, userData, sshKeys, privateAddress }));
  });
  const href = `${call.url.origin}${DROPLETS}/${droplet.id}/actions/${action.id}`;
  const links = { actions: [{ id: action.id, rel: "create", href }] };
  return { status: 202, body: { droplet: describeDroplet(call, droplet), links } };
}

const actionRequest = z.object({ type: z.enum(["power_on", "power_off", "shutdown", "power_cycle", "reboot"]) });

function act(call: DoCall): SimulatedReply {
  const droplet = findIdle(call);
  const { type } = parse(actionRequest, call.body);
  if (type === "power_on" && droplet.isOn) throw unprocessable("Droplet is already powered on.");
  const action = start(call, droplet, type, async (hardware, id) => {
    if (droplet.isOn) await hardware.setPower(id, false);
    droplet.isOn = false;
    if (type === "power_off" || type === "shutdown") return;
    if (droplet.isBroken) throw new Error("The Droplet does not start.");
    await hardware.setPower(id, true);
    droplet.isOn = true;
  });
  return { status: 201, body: { action: describeAction(call, droplet, action) } };
}

export function destroy(world: DoWorld, team: Team, droplet: DropletRecord): ActionRecord {
  const without = (ids: number[]): number[] => ids.filter((id) => id !== droplet.id);
  for (const { settings } of team.firewalls) settings.droplet_ids = without(settings.droplet_ids);
  for (const balancer of team.balancers) {
    const ids = balancer.settings.droplet_ids;
    if (ids.includes(droplet.id)) setTargets(world, balancer, without(ids));
  }
  return start(world, droplet, "destroy", (hardware, id) => hardware.destroy(id));
}

function findIdle(call: DoCall): DropletRecord {
  const droplet = find(call);
  if (pendingAction(droplet, call.now)) throw unprocessable("Droplet already has a pending event.");
  return droplet;
}

/** An action ends when both its time has passed and the hardware has done its work. */
function start(
  world: DoWorld,
  droplet: DropletRecord,
  type: string,
  work: (hardware: Hardware, id: string) => Promise<void>,
): ActionRecord {
  const endsAt = endTime(world, type === "create" ? "createDroplet" : "dropletAction");
  const action: ActionRecord = { id: ++world.state.lastDropletId, type, startedAt: world.now, endsAt };
  droplet.actions.push(action);
  world.hardware.run(droplet.id, async (hardware) => {
    try {
      await work(hardware, String(droplet.id));
      action.outcome = "completed";
    } finally {
      action.outcome ??= "errored";
    }
  });
  return action;
}
