import { setTimeout } from "node:timers/promises";

// Through the API, deleting one namespace takes five seconds. These go to etcd itself, whose keys are in base64.

async function call(etcd: string, verb: string, body: object) {
  const response = await fetch(`${etcd}/v3/kv/${verb}`, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`etcd answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as { kvs?: { key: string }[] };
}

async function keysOf(etcd: string) {
  const { kvs = [] } = await call(etcd, "range", {
    key: btoa("/registry/"),
    range_end: btoa("/registry0"),
    keys_only: true,
  });
  return kvs.map(({ key }) => key);
}

/** The keys once the controllers have made all that a new cluster has. */
export async function restingKeys(etcd: string) {
  for (let last = 0; ; await setTimeout(1000)) {
    const keys = await keysOf(etcd);
    if (keys.length === last) return keys;
    last = keys.length;
  }
}

/** Removes every object that has been made since, and what controllers make in answer to that. */
export async function resetTo(etcd: string, keys: string[]) {
  const kept = new Set(keys);
  for (let round = 0; round < 5; round++) {
    const added = (await keysOf(etcd)).filter((key) => !kept.has(key));
    if (added.length === 0) return;
    // A transaction has at most 128 operations.
    while (added.length > 0)
      await call(etcd, "txn", { success: added.splice(0, 128).map((key) => ({ request_delete_range: { key } })) });
    await setTimeout(100);
  }
}
