import { expect, it } from "vitest";
import { ApiClient } from "../../../client/api.ts";
import { sendAsPlanner, sendChange } from "../../../client/requests.ts";
import { bearer, Transport } from "../../../client/transport.ts";
import type { ResourceRecord } from "../../../lambdas/engine/records.ts";
import { createStore } from "../../../lambdas/engine/store/store.ts";
import { aDoksCluster } from "../../support/specs.ts";
import { startWorld, type World } from "../../support/world.ts";

const GATEWAY_HEADER_BYTES = 10_240;
const SIGNATURE_BYTES = 3000;
const LAMBDA_REPLY_BYTES = 6 * 1024 * 1024;
const STAGING = { kind: "DigitalOceanCluster", name: "staging" } as const;

it("names a thousand dependents of a deletion inside the gateway's limit on a request's line", async () => {
  const { api, runtime } = await startWorld();
  await api.apply(aDoksCluster());
  await api.apply({ ...aDoksCluster({}, { name: "user" }), dependsOn: ["doks/staging"] });
  const lengths: number[] = [];
  const client = new ApiClient(
    new Transport(new URL(runtime.url), (request) => {
      lengths.push(request.url.href.length);
      return bearer(runtime.token)(request);
    }),
  );
  const others = Array.from({ length: 999 }, (_, index) => `doks/a-cluster-with-the-number-${index}`);
  const alongWith = [...others, "doks/user"];
  const deletion = { type: "delete", ...STAGING, with: alongWith } as const;
  await expect(sendAsPlanner(client, { ...deletion, with: others })).rejects.toThrow("still used by doks/user");
  const preview = await sendAsPlanner(client, deletion);
  expect(await sendChange(client, deletion, preview, false)).toMatchObject({ type: "delete", preview: false });
  const body = aDoksCluster({}, { name: "new" });
  const creation = { type: "apply", ...STAGING, name: "new", body, with: alongWith } as const;
  expect(await sendAsPlanner(client, creation)).toMatchObject({ preview: true });
  expect(Math.max(...lengths)).toBeLessThan(GATEWAY_HEADER_BYTES - SIGNATURE_BYTES);
});

async function everyPage({ api }: World, path: string) {
  const items = [];
  let next: string | undefined;
  do {
    const page = await api.ok("GET", next ? `${path}?cursor=${next}` : path);
    // Lambda's reply holds the body as a JSON string.
    expect(JSON.stringify(JSON.stringify(page)).length).toBeLessThan(LAMBDA_REPLY_BYTES);
    items.push(...page.items);
    next = page.next;
  } while (next);
  return items;
}

it("pages through failures of a thousand hosts inside Lambda's limit on a reply", async () => {
  const world = await startWorld();
  const store = createStore(world.storage.table, world.storage.blobs, world.clock);
  const { id } = await world.api.apply(aDoksCluster());
  await world.runtime.workflows.idle();
  const [resource, operation] = [(await store.resources.get(STAGING))!, (await store.operations.get(id))!];
  const problems = Array(1000).fill({ host: "host", message: "refused ".repeat(30), remedy: "Start sshd." });
  const failure = { code: "HostsUnreachable", message: "No host answers.", remedy: "See each.", problems };
  const numbers = Array.from({ length: 110 }, (_, index) => `${100 + index}`);
  for (const [index, number] of numbers.entries()) {
    const large = index % 3 === 0 ? { failure } : {};
    const copy: ResourceRecord = { ...resource, name: `c${number}`, status: { ...resource.status, ...large } };
    await store.resources.update(copy, () => copy);
    const outcome = { ...operation.outcome!, ...large };
    await store.operations.update(id + number, () => ({ ...operation, id: id + number, outcome }));
  }

  const resources = await everyPage(world, "/v1/resources");
  expect(resources.map(({ metadata }) => metadata.name)).toEqual([...numbers.map((number) => `c${number}`), "staging"]);
  expect(resources[0].status.failure.problems).toHaveLength(1000);
  const history = await everyPage(world, "/v1/resources/doks/staging/operations");
  expect(history.map((each) => each.id)).toEqual([id, ...numbers.map((number) => id + number)].reverse());
});
