import { orNotFound } from "../../reply.ts";
import { type Caller, hasScope } from "../accounts.ts";
import { type CatalogSize, describeRegion, describeSize, SIZES } from "../catalog.ts";
import type { DoWorld, Team } from "../state.ts";
import { describePool, nodeName } from "../views.ts";
import { timestamp } from "../wire.ts";
import { imageOf } from "./images.ts";
import { type ActionRecord, type DropletRecord, pendingAction, statusOf, type VolumeRecord } from "./state.ts";

export const sizeOf = ({ size }: DropletRecord): CatalogSize => orNotFound(SIZES.find(({ slug }) => slug === size));

export const volumesOf = ({ volumes }: Team, { id }: DropletRecord): VolumeRecord[] =>
  volumes.filter(({ dropletId }) => dropletId === id);

/** A cluster's nodes are listed among the Droplets, and count towards their limit. */
export function nodesAsDroplets(world: DoWorld, { clusters }: Team): DropletRecord[] {
  return clusters.flatMap((cluster) =>
    cluster.pools.flatMap((pool) => {
      const { tags } = describePool(world, cluster, pool);
      return pool.nodes.map(
        (node): DropletRecord => ({
          id: node.dropletId,
          name: nodeName(pool, node),
          createdAt: node.createdAt,
          region: cluster.region,
          size: pool.settings.size,
          image: `do-kube-${cluster.version}`,
          vpcId: cluster.network.vpc_uuid,
          tags,
          userData: "",
          privateAddress: "",
          isOn: true,
          actions: [{ id: 0, type: "create", startedAt: node.createdAt, endsAt: node.readyAt, outcome: "completed" }],
        }),
      );
    }),
  );
}

export function describeDroplet({ now, grant, team }: Caller, droplet: DropletRecord): object {
  const { publicAddress, privateAddress, actions } = droplet;
  const size = sizeOf(droplet);
  const isNew = actions.some((action) => action.type === "create" && statusOf(action, now) !== "completed");
  const addresses = [
    { type: "private", ip_address: privateAddress },
    { type: "public", ip_address: publicAddress },
  ];
  const power = droplet.isOn ? "active" : "off";
  return {
    id: droplet.id,
    name: droplet.name,
    status: isNew ? "new" : power,
    locked: pendingAction(droplet, now) !== undefined,
    created_at: timestamp(droplet.createdAt),
    region: describeRegion(droplet.region),
    vpc_uuid: hasScope(grant, "vpc:read") ? droplet.vpcId : undefined,
    tags: hasScope(grant, "tag:read") ? droplet.tags : [],
    size_slug: size.slug,
    size: describeSize(size),
    vcpus: size.vcpus,
    memory: size.memoryGiB * 1024,
    disk: size.diskGiB,
    image: imageOf(droplet.image) ?? { name: droplet.image },
    networks: { v4: isNew || !publicAddress ? [] : addresses, v6: [] },
    features: [],
    backup_ids: [],
    snapshot_ids: [],
    volume_ids: volumesOf(team, droplet).map(({ id }) => id),
    next_backup_window: null,
  };
}

export function describeAction({ now }: DoWorld, droplet: DropletRecord, action: ActionRecord): object {
  const status = statusOf(action, now);
  return {
    id: action.id,
    type: action.type,
    status,
    started_at: timestamp(action.startedAt),
    completed_at: status === "in-progress" ? null : timestamp(action.endsAt),
    resource_id: droplet.id,
    resource_type: "droplet",
    region: describeRegion(droplet.region),
    region_slug: droplet.region,
  };
}
