import { expect } from "vitest";
import { type Reading, readFiles } from "../../../schemas/formats/index.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";

type Options = Parameters<typeof readFiles>[1] & { file?: string };

export function read(input: string | Uint8Array, options: Options = {}): Reading {
  const { file, ...surroundings } = { file: "in.yaml", ...options };
  return readFiles([{ file, bytes: typeof input === "string" ? Buffer.from(input) : input }], surroundings);
}

/** The one resource of a file that must be valid. */
export function resourceIn(input: string | Uint8Array, options?: Options): Resource {
  const { resources, problems } = read(input, options);
  expect(problems).toEqual([]);
  expect(resources).toHaveLength(1);
  return resources[0]!.resource;
}

/** Each as `line field: message`. */
export function problemsIn(input: string | Uint8Array, options?: Options): string[] {
  return read(input, options).problems.map(
    ({ line, field, message }) => `${line}${field ? ` ${field}` : ""}: ${message}`,
  );
}

export const DOKS = `apiVersion: slipway/v1
kind: DigitalOceanCluster
metadata:
  name: staging
spec:
  region: fra1
  version: "1.30"
  nodePools:
    - { name: web, size: s-2vcpu-4gb, nodeCount: 2 }
`;

/** Text that is appended at an indent of 6 adds to `ssh`, at 4 to the host, and at 2 to the spec. */
export const K0SCTL = `apiVersion: k0sctl.k0sproject.io/v1beta1
kind: Cluster
spec:
  hosts:
  - role: controller
    ssh:
      address: 192.0.2.1
`;
