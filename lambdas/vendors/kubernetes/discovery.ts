import * as z from "zod";
import { groupOf, type KubernetesObject, type Typed } from "../../../schemas/kinds/addon/objects.ts";
import type { Kubernetes } from "./client.ts";
import { type Address, versionPath } from "./objects.ts";

export interface ApiResource {
  plural: string;
  isNamespaced: boolean;
}

const resourcesSchema = z.object({
  resources: z.array(z.object({ name: z.string(), kind: z.string(), namespaced: z.boolean() })),
});
const groupsSchema = z.object({
  groups: z.array(z.object({ name: z.string(), versions: z.array(z.object({ groupVersion: z.string() })) })),
});

/** The kinds that a cluster serves. Each API version is asked for once, so a kind that comes later needs a new one. */
export class Discovery {
  readonly #versions = new Map<string, Promise<z.infer<typeof resourcesSchema> | undefined>>();

  constructor(private readonly api: Kubernetes) {}

  /** Undefined if the cluster has no such kind in that version. */
  async resourceOf({ apiVersion, kind }: Typed): Promise<ApiResource | undefined> {
    const served = this.#versions.get(apiVersion) ?? this.api.get(versionPath(apiVersion), resourcesSchema);
    this.#versions.set(apiVersion, served);
    const found = (await served)?.resources.find((each) => each.kind === kind && !each.name.includes("/"));
    return found && { plural: found.name, isNamespaced: found.namespaced };
  }

  /** An upgrade may have removed the version that an object was made in. Undefined if its kind is gone altogether. */
  async stillServed<Known extends Address>(address: Known): Promise<Known | undefined> {
    if (await this.resourceOf(address)) return address;
    const { groups } = await this.api.send("GET", "/apis", groupsSchema);
    const group = groups.find(({ name }) => name === groupOf(address));
    for (const { groupVersion: apiVersion } of group?.versions ?? []) {
      if (await this.resourceOf({ ...address, apiVersion })) return { ...address, apiVersion };
    }
    return undefined;
  }
}

export function addressOf(
  { apiVersion, kind, metadata }: KubernetesObject,
  { plural, isNamespaced }: ApiResource,
  defaultNamespace: string,
): Address {
  const namespace = isNamespaced ? metadata.namespace || defaultNamespace : undefined;
  return { apiVersion, kind, plural, namespace, name: metadata.name };
}
