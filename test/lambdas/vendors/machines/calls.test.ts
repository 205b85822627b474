import { expect, it } from "vitest";
import { systemClock } from "../../../../lambdas/engine/clock.ts";
import type { Vault } from "../../../../lambdas/engine/ports.ts";
import { answerCalls, driverOver } from "../../../../lambdas/vendors/machines/calls.ts";
import type { Driver, Scope } from "../../../../lambdas/vendors/machines/driver.ts";

/** Gives the scope that the driver was made with. */
function listAs(resourceId: string, prefix: string) {
  const vault = { get: async () => "a-token" } as unknown as Vault;
  const ports = { clock: systemClock, vault, store: { serviceId: async () => "ours" } };
  const driver = (_: unknown, scope: Scope) => ({ list: async () => scope }) as unknown as Driver;
  const send = answerCalls(ports, { hetzner: driver, digitalocean: driver });
  const scope = { mark: { serviceId: "theirs", resourceId }, location: "fra1", prefix };
  return driverOver(send, { provider: "digitalocean", name: "default" }, scope).list("firewall");
}

it("acts under the service's own ID, whatever the caller says", async () => {
  expect(await listAs("1a2b3c4d5e6f7a8b", "edge-1a2b3c4d")).toMatchObject({ mark: { serviceId: "ours" } });
});

it.each([
  ["1a2b3c4d5e6f7a8b", "edge-9f8e7d6c"],
  ["frontend", "shop-frontend"],
])("refuses the resource %s the prefix %s", async (resourceId, prefix) => {
  await expect(listAs(resourceId, prefix)).rejects.toMatchObject({ name: "NotOwned" });
});
