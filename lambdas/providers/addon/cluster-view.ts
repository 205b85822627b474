import { Readable } from "node:stream";
import * as z from "zod";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { unlessNotFound } from "../../vendors/kubernetes/client.ts";
import { type Address, idOf, isWorkload, versionPath } from "../../vendors/kubernetes/objects.ts";
import { type Live, liveSchema, OWNER_LABEL, syncDigest, wasScaled } from "./live.ts";

const METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

const identitySchema = z.object({ metadata: z.object({ uid: z.string() }) });

const AUTOSCALERS = "/apis/autoscaling/v2/horizontalpodautoscalers";

const autoscalerSchema = z.object({
  metadata: z.object({ name: z.string(), namespace: z.string() }),
  spec: z.object({ scaleTargetRef: z.object({ kind: z.string(), name: z.string() }) }),
});
type Autoscaler = z.infer<typeof autoscalerSchema>;

/** What the add-ons of one cluster share while they are observed: one listing for each kind, however many they are. */
export class ClusterView {
  readonly #listings = new Map<string, Promise<Map<string, Live>>>();

  #autoscalers: Promise<Autoscaler[]> | undefined;

  private constructor(
    readonly api: Kubernetes,
    readonly id: string,
    private readonly marks: string[],
  ) {}

  static async open(api: Kubernetes, marks: string[]): Promise<ClusterView> {
    const { metadata } = await api.send("GET", "/api/v1/namespaces/kube-system", identitySchema);
    return new ClusterView(api, metadata.uid, marks);
  }

  /** Undefined unless it has the mark of one of the add-ons. Only a workload comes with more than its metadata. */
  async marked(address: Address): Promise<Live | undefined> {
    const path = `${versionPath(address.apiVersion)}/${address.plural}`;
    const listing = this.#listings.get(path) ?? this.#list(path, address);
    this.#listings.set(path, listing);
    return (await listing).get(idOf(address));
  }

  /** The HorizontalPodAutoscaler that has scaled a workload, if it still exists. */
  async autoscalerOf({ kind, namespace, name }: Address, live: Live): Promise<Autoscaler["metadata"] | undefined> {
    if (!wasScaled(live)) return undefined;
    this.#autoscalers ??= Readable.from(this.api.list(AUTOSCALERS, autoscalerSchema)).toArray();
    return (await this.#autoscalers).find(
      ({ metadata, spec: { scaleTargetRef: target } }) =>
        metadata.namespace === namespace && target.kind === kind && target.name === name,
    )?.metadata;
  }

  async syncDigest(address: Address, live: Live, inputs: string): Promise<string> {
    return syncDigest(live, inputs, (await this.autoscalerOf(address, live)) !== undefined);
  }

  async #list(path: string, type: Address): Promise<Map<string, Live>> {
    const query = { labelSelector: `${OWNER_LABEL} in (${this.marks.join()})` };
    const found = new Map<string, Live>();
    try {
      for await (const live of this.api.list(path, liveSchema, {
        query,
        accept: isWorkload(type) ? undefined : METADATA_ONLY,
      })) {
        found.set(idOf({ ...type, namespace: live.metadata.namespace, name: live.metadata.name }), live);
      }
    } catch (error) {
      // Its CRD is not there.
      unlessNotFound(error);
    }
    return found;
  }
}
