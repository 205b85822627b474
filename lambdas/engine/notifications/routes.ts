import type { Secret } from "../../../schemas/kinds/fields.ts";
import { selects } from "../../../schemas/kinds/settings/fields.ts";
import type { NotifyEvent, NotifyRoute } from "../../../schemas/kinds/settings/notify.ts";
import { digestOf } from "../ids.ts";
import type { Ports } from "../ports.ts";
import { readSettings } from "../settings.ts";
import { newRecord, type Receiver, type ReceiverRecord, readRecords } from "./records.ts";

/** A receiver with the routes that name it. One that is only left in the table has none. */
export interface Routed {
  receiver: Receiver;
  routes: (Pick<NotifyRoute, "where" | "events"> & { index: number })[];
}

/** A stored spec has references in place of its secrets. */
const nameOf = (secret: Secret | undefined): string | undefined =>
  typeof secret === "object" ? secret.secretRef : undefined;

/** A receiver is known by its address, so moving, narrowing or repeating a route sends nothing twice. */
export async function readRoutes(ports: Pick<Ports, "store">): Promise<Routed[]> {
  const { notify = [] } = await readSettings(ports);
  const byId = new Map<string, Routed>();
  for (const [index, { to, url, routingKey, signingKey, where, events }] of notify.entries()) {
    const address = { to, url: nameOf(url), routingKey: nameOf(routingKey) };
    const receiver = { ...address, id: digestOf(address), signingKey: nameOf(signingKey) };
    byId.set(receiver.id, { receiver, routes: [...(byId.get(receiver.id)?.routes ?? []), { index, where, events }] });
  }
  return [...byId.values()];
}

export async function readReceivers(ports: Pick<Ports, "store">): Promise<(Routed & { record: ReceiverRecord })[]> {
  const [routed, records] = await Promise.all([readRoutes(ports), readRecords(ports.store)]);
  const removed = records.filter(({ receiver }) => !routed.some((each) => each.receiver.id === receiver.id));
  return [...routed, ...removed.map(({ receiver }) => ({ receiver, routes: [] }))].map((each) => ({
    ...each,
    record: records.find(({ receiver }) => receiver.id === each.receiver.id) ?? newRecord(each.receiver),
  }));
}

/** A rollout has the labels of several resources, and is selected if one of them is. */
export function isRouted({ routes }: Routed, event: NotifyEvent, labels: Record<string, string>[]): boolean {
  return routes.some((route) => (route.events?.includes(event) ?? true) && labels.some((each) => selects(route, each)));
}
