import { randomBytes } from "node:crypto";
import { getKeys } from "micro-key-producer/ssh.js";
import type { ServiceKey } from "../../../../schemas/api/bodies.ts";
import { formatRef, KINDS } from "../../../../schemas/kinds/registry.ts";
import { type Resource, secretsOf } from "../../../../schemas/kinds/resource.ts";
import { startRun } from "../../../engine/dispatch.ts";
import { ConflictError } from "../../../engine/errors.ts";
import { newOperationId, randomId } from "../../../engine/ids.ts";
import { everyResource } from "../../../engine/listing.ts";
import type { Ports } from "../../../engine/ports.ts";
import type { OperationRecord, ResourceRecord } from "../../../engine/records.ts";
import { newOperation } from "../../../engine/requests/accept.ts";
import { vaultName } from "../../../engine/secrets.ts";
import { type PublicKeyRecord, type ServiceKeyRecord, serviceKeyIn } from "./ssh-access.ts";

const ED25519_SEED_BYTES = 32;

/** The public half of the service's key, which is made on first use. */
export async function serviceKey(ports: Ports): Promise<ServiceKey> {
  return viewOf(await storedKey(ports));
}

/** Makes the next key unless there is one, and starts previews that offer only that key to the hosts. */
export async function rotateServiceKey(ports: Ports, requestedBy: string): Promise<ServiceKey & { trials: string[] }> {
  const { store, clock } = ports;
  const before = await storedKey(ports);
  const stored = before.next
    ? before
    : await withNewKey(ports, (next, record = before) => (record.next ? record : { ...record, next }));
  const trials: string[] = [];
  for (const { resource, revision } of await usersOfKey(ports)) {
    const desired = { ...resource.desired, intent: "apply", revision, claim: undefined } as const;
    const id = newOperationId(clock.now());
    const operation = newOperation(id, clock.now(), { resource: { ...resource, desired }, type: "apply", requestedBy });
    await store.operations.update(id, () => ({ ...operation, preview: true, keyTrial: stored.next?.id }));
    await startRun(ports, id);
    trials.push(id);
  }
  return { ...viewOf(stored), trials };
}

/** Ends a rotation, if `trials` show that every host which uses the key lets the next one in. */
export async function retireServiceKey(ports: Ports, trials: string[], caller: string): Promise<ServiceKey> {
  const stored = await storedKey(ports);
  const { current, next } = stored;
  if (next === undefined) return viewOf(stored);

  const operations = await Promise.all(trials.map((id) => ports.store.operations.get(id)));
  const passed = operations.filter((trial) => trial?.keyTrial === next.id && trial.outcome?.state === "Succeeded");
  const unproven = (await usersOfKey(ports)).filter((user) => !passed.some((trial) => trial && covers(trial, user)));
  if (unproven.length > 0) {
    const refs = [...new Set(unproven.map(({ resource }) => formatRef(resource)))].join(", ");
    throw new ConflictError("KeyStillNeeded", `The old key stays: not every host of ${refs} has let the new one in.`, {
      remedy: "Add the new key to authorized_keys on those hosts, then run again: slipway ssh-key rotate",
    });
  }
  await serviceKeyIn(ports.store).update("service", (record) =>
    record?.next?.id === next.id ? { current: next } : record,
  );
  await ports.vault.delete(vaultName.sshKey(current.id));
  ports.log.info("Service key retired", { key: current.id, caller });
  return viewOf({ current: next });
}

interface User {
  resource: ResourceRecord;
  revision: string;
}

function covers({ resource, desired }: OperationRecord, user: User): boolean {
  const { uid, generation } = user.resource;
  return resource.uid === uid && resource.generation === generation && desired.revision === user.revision;
}

/** Checks go by the applied spec, and retries by the newest, so the hosts of both count. */
async function usersOfKey({ store }: Ports): Promise<User[]> {
  const users: User[] = [];
  for await (const resource of everyResource(store)) {
    if (KINDS[resource.kind].worker !== "ssh") continue;
    for (const revision of new Set([resource.desired.revision, (resource.applied ?? resource.desired).revision])) {
      const secrets = secretsOf(await store.documents.get<Resource>(revision));
      if (secrets.some(({ path, value }) => value === true && path.at(-1) === "serviceKey"))
        users.push({ resource, revision });
    }
  }
  return users;
}

async function storedKey(ports: Ports): Promise<ServiceKeyRecord> {
  return (
    (await serviceKeyIn(ports.store).get("service")) ?? withNewKey(ports, (current, record) => record ?? { current })
  );
}

/** The private half is stored before anything points to it, and removed again if another request was quicker. */
async function withNewKey(
  { store, vault }: Ports,
  place: (key: PublicKeyRecord, record: ServiceKeyRecord | undefined) => ServiceKeyRecord,
): Promise<ServiceKeyRecord> {
  const id = randomId(4);
  const { privateKey, publicKey } = getKeys(
    randomBytes(ED25519_SEED_BYTES),
    `slipway-${await store.serviceId()}-${id}`,
  );
  await vault.create(vaultName.sshKey(id), privateKey);
  const stored = await serviceKeyIn(store).update("service", (record) => place({ id, publicKey }, record));
  if (stored === undefined) throw new Error("The service's key was not stored.");
  if (stored.current.id !== id && stored.next?.id !== id) await vault.delete(vaultName.sshKey(id));
  return stored;
}

function viewOf({ current, next }: ServiceKeyRecord): ServiceKey {
  return { publicKey: current.publicKey, nextPublicKey: next?.publicKey };
}
