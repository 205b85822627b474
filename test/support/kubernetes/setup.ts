import type { TestProject } from "vitest/node";
import { type RealServer, startRealKubernetes } from "./real.ts";
import { restingKeys } from "./reset.ts";

declare module "vitest" {
  interface ProvidedContext {
    /** Set by `npm run test:kubernetes`. `keys` are those that etcd had before the first test. */
    kubernetes?: RealServer & { keys: string[] };
  }
}

export default async function setup(project: TestProject) {
  const { stop, ...server } = await startRealKubernetes();
  project.provide("kubernetes", { ...server, keys: await restingKeys(server.etcd) });
  return stop;
}
