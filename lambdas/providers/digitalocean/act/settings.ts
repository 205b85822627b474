import { valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { ownerChanged } from "../../../engine/toolkit/ownership.ts";
import { isRefusal } from "../../../vendors/http.ts";
import { specFor } from "../ignored.ts";
import type { DoksInputFor } from "../model.ts";
import { markRequest, settingChanges, settingsDisrupt, updateRequest } from "../settings.ts";
import { markOn } from "../tags.ts";
import type { DoksSession } from "./session.ts";

export async function configure(session: DoksSession, { mayDisrupt }: DoksInputFor<"configure">): Promise<ActResult> {
  const { api } = session;
  const cluster = await session.cluster();
  const spec = specFor(session.target, session.spec, cluster);
  // If the change has become disruptive since it was planned, it is skipped and planned again.
  if (settingChanges(spec, cluster).length === 0 || (!mayDisrupt && settingsDisrupt(spec, cluster))) return DONE;
  return await session.writeAndWatch(async () => {
    const request = updateRequest(spec, cluster, session.mark);
    const put = (body: object): Promise<void> => api.updateCluster(cluster.id, body);
    await withEitherSpelling(request, put);
    // DigitalOcean's own clients turn it off by leaving it out, and an explicit false may do nothing.
    if (cluster.surge_upgrade && !request.surge_upgrade)
      await withEitherSpelling({ ...request, surge_upgrade: undefined }, put);
  });
}

export async function setRegistry(session: DoksSession, { enabled }: DoksInputFor<"registry">): Promise<ActResult> {
  const { id, registry_enabled, registries } = await session.cluster();
  if ((registry_enabled ?? false) === enabled) return DONE;
  // The older route is for a team with one registry.
  return await session.writeAndWatch(() =>
    registries.length > 1 ? session.api.dropRegistries(id, registries) : session.api.setRegistry(id, enabled),
  );
}

export async function mark(session: DoksSession, { clusterId, seen }: DoksInputFor<"mark">): Promise<ActResult> {
  const cluster = await session.clusterWhoeverOwnsIt(clusterId);
  if (markOn(cluster) === session.mark) {
    await session.remember((memo) => ({ ...memo, clusterId }));
    return DONE;
  }
  if (markOn(cluster) !== seen) throw ownerChanged(`cluster ${cluster.name}`);
  const request = markRequest(cluster, session.mark);
  return await session.writeOnce(() => session.acquire(() => session.api.updateCluster(clusterId, request)));
}

export async function unmark(session: DoksSession): Promise<ActResult> {
  const cluster = await session.clusterWhoeverOwnsIt();
  if (markOn(cluster) !== session.mark) return DONE;
  return await session.writeAndWatch(() => session.api.updateCluster(cluster.id, markRequest(cluster, undefined)));
}

const EXPANDERS = ["cluster_autoscaler_configuration", "expanders"];

/** The API's document has least_waste, and doctl has least-waste. The one that the spec does not use is tried second. */
export async function withEitherSpelling<T>(request: object, send: (request: object) => Promise<T>): Promise<T> {
  try {
    return await send(request);
  } catch (error) {
    const expanders = valueAt(request, EXPANDERS);
    if (!isRefusal(error, 422, /expander/i) || !Array.isArray(expanders) || !/least/.test(expanders.join()))
      throw error;
    const respelt = expanders.map((name) => String(name).replace(/[-_]/, (joint) => (joint === "-" ? "_" : "-")));
    return await send(withValueAt(request, EXPANDERS, respelt));
  }
}
