import type { Selector } from "../../../client/selector.ts";
import {
  type ResourceSummary,
  type ResourceView,
  resourceSummarySchema,
  resourceViewSchema,
} from "../../../schemas/api/bodies.ts";
import {
  type Revision,
  type RevisionDocument,
  revisionDocumentSchema,
  revisionSchema,
} from "../../../schemas/api/revisions.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import { hasStatus } from "../../errors.ts";
import { pathOf, type Requests } from "./requests.ts";

/** What is stored about resources. */
export class Resources {
  constructor(private readonly requests: Requests) {}

  async list(selector?: Selector): Promise<ResourceSummary[]> {
    const all = await this.requests.list(resourceSummarySchema, "/v1/resources");
    return selector ? all.filter(({ metadata }) => selector.matches(metadata.labels)) : all;
  }

  get(ref: Ref): Promise<ResourceView> {
    return this.requests.call(resourceViewSchema, "GET", pathOf("resources", ref));
  }

  async getIfAny(ref: Ref): Promise<ResourceView | undefined> {
    try {
      return await this.get(ref);
    } catch (error) {
      if (hasStatus(error, 404)) return undefined;
      throw error;
    }
  }

  revisions(ref: Ref): Promise<Revision[]> {
    return this.requests.list(revisionSchema, `${pathOf("resources", ref)}/revisions`);
  }

  revision(ref: Ref, number: number): Promise<RevisionDocument> {
    return this.requests.call(revisionDocumentSchema, "GET", `${pathOf("resources", ref)}/revisions/${number}`);
  }

  kubeconfig(ref: Ref): Promise<string> {
    return this.requests.send("GET", pathOf("kubeconfigs", ref));
  }
}
