import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { relationsOf } from "../../schemas/kinds/dependencies.ts";
import type { Resource } from "../../schemas/kinds/resource.ts";
import { refString } from "../refs.ts";

type Labels = Record<string, string>;

/** Gives a resource's labels, over those of the cluster that it is in. So an add-on is selected with its cluster. */
export function labelReader(
  files: Resource[],
  stored: ResourceSummary[],
): (resource: Resource | ResourceSummary) => Labels {
  const labels = new Map([...stored, ...files].map((each) => [refString(each), each.metadata.labels]));
  return (resource) => {
    const { within = "" } = ("status" in resource ? resource.relations : relationsOf(resource)) ?? {};
    return { ...labels.get(within), ...resource.metadata.labels };
  };
}
