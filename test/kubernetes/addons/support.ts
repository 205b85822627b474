import { expect } from "vitest";
import type { World } from "../../support/world.ts";

export const REF = "addon/site";

export const anAddOn = (
  manifests: unknown[],
  spec: object = {},
  { name = "site", ...envelope }: Record<string, unknown> = {},
) => ({
  apiVersion: "slipway/v1",
  kind: "AddOn",
  metadata: { name: `${name}` },
  ...envelope,
  spec: { cluster: "doks/staging", manifests, ...spec },
});

export const aSecret = (name: string, stringData: object) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name, namespace: "default" },
  stringData,
});

export const aClaim = (name: string) => ({
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  metadata: { name, namespace: "default" },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
});

export const aCrd = (properties: object = { size: { type: "integer" } }) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Widget", plural: "widgets" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties } } } },
      },
    ],
  },
});

export const aWidget = (spec: object = { size: 1 }, namespace = "default") => ({
  apiVersion: "example.com/v1",
  kind: "Widget",
  metadata: { name: "one", namespace },
  spec,
});

export async function converge({ api }: World, addOn, query?: string) {
  const operation = await api.approve(await api.apply(addOn, query));
  expect(operation, operation.message).toMatchObject({ state: "Succeeded" });
  return operation;
}

export const decoded = (secret, key: string) => Buffer.from(secret.data[key], "base64").toString();

/** A secret is looked for in base64 too. */
export function expectHidden(text: string, ...secrets: string[]) {
  const forms = secrets.flatMap((secret) => [secret, Buffer.from(secret).toString("base64")]);
  expect(text.split("\n").filter((line) => forms.some((form) => line.includes(form)))).toEqual([]);
}
