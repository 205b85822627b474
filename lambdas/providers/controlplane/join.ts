import type { QueryInput, QueryOutput } from "../../../schemas/api/queries.ts";
import { POOL_LISTS } from "../../../schemas/kinds/controlplane/mk8s-providers.ts";
import { isRecord, valueAt } from "../../../schemas/values/path.ts";
import { suggestOneOf } from "../../../schemas/values/suggest.ts";
import { NotFoundError } from "../../engine/errors.ts";
import type { Subject } from "./subject.ts";

export async function joinScript(
  subject: Subject,
  { pool, format, ipAddress }: QueryInput<"join">,
): Promise<QueryOutput<"join">> {
  const { name } = subject.target;
  const cluster = await subject.read();
  if (!subject.owns(cluster)) {
    throw new NotFoundError(
      `mk8s/${name} has no cluster yet.`,
      `See how far it is with: slipway describe mk8s/${name}`,
    );
  }
  const providers = isRecord(cluster.spec.provider) ? Object.values(cluster.spec.provider) : [];
  const pools = providers.flatMap((provider) => POOL_LISTS.flatMap((list) => valueAt(provider, [list]) ?? []));
  const names = pools.map((each) => String(valueAt(each, ["name"])));
  if (!names.includes(pool)) {
    const remedy = names.length > 0 ? suggestOneOf(pool, names) : "Add one to its spec, and apply that.";
    throw new NotFoundError(`mk8s/${name} has no pool "${pool}".`, remedy);
  }
  const route = format === "cloud-init" ? "-cloudinit" : "-join";
  return { script: await subject.api.joinScript(name, route, { nodePoolName: pool, ipAddress }) };
}
