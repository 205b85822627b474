import { expect } from "vitest";
import type { World } from "./world.ts";

export const aSettings = (spec: object) => ({
  apiVersion: "slipway/v1",
  kind: "Settings",
  metadata: { name: "default" },
  spec,
});

export async function putInForce({ api }: Pick<World, "api">, spec: object) {
  const operation = await api.approve(await api.apply(aSettings(spec)));
  expect(operation, operation.message).toMatchObject({ state: "Succeeded" });
  return operation;
}
