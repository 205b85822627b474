import { expect, it } from "vitest";
import { refOf } from "../support/api.ts";
import { anMk8s } from "../support/controlplane.ts";
import { aDoksCluster, aK0sCluster } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";

it("hands a fleet from one service to another, and then to none, and leaves it running", async () => {
  const laptop = await startWorld({ hosts: 2 });
  const deployed = await startWorld({ clock: laptop.clock, env: laptop.env });
  const fleet = [aDoksCluster(), anMk8s(), aK0sCluster(laptop.fleet, ["controller", "worker"])];
  const succeeds = async (operation) => expect(await operation).toMatchObject({ state: "Succeeded" });
  for (const resource of fleet) await succeeds(laptop.api.apply(resource));
  const events = [...laptop.fleet.clusters()[0]!.events];

  for (const resource of fleet) {
    await succeeds(deployed.api.apply(resource, "?claim=take-over"));
    await succeeds(deployed.api.apply(resource));
    expect(await laptop.api.apply(resource)).toMatchObject({ state: "Failed" });
    await succeeds(laptop.api.requestDeletion(refOf(resource), "?orphan=true"));
    expect((await deployed.api.preview(resource)).plan!.stages).toEqual([]);

    await succeeds(deployed.api.requestDeletion(refOf(resource), "?orphan=true"));
    expect((await deployed.api.preview(resource)).failure!.remedy).toContain("--adopt");
  }
  expect(laptop.fleet.clusters()[0]!.events).toEqual(events);
});
