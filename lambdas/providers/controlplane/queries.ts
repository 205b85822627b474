import type { QueryInput, QueryOutput } from "../../../schemas/api/queries.ts";
import { POOL_LISTS } from "../../../schemas/kinds/controlplane/mk8s-providers.ts";
import { fieldsIn } from "../../../schemas/kinds/controlplane/traits.ts";
import { API_VERSION } from "../../../schemas/kinds/resource.ts";
import { isRecord, valueAt, withValueAt } from "../../../schemas/values/path.ts";
import { suggestOneOf } from "../../../schemas/values/suggest.ts";
import { startingWith } from "../../../schemas/values/version.ts";
import { NotFoundError, SlipwayError } from "../../engine/errors.ts";
import { importWarnings, noSuchThing } from "../../engine/toolkit/ownership.ts";
import type { ControlPlane, CplnObject } from "../../vendors/controlplane/client.ts";
import { RefusedError } from "../../vendors/http.ts";
import { normalize } from "./compare.ts";
import { type CplnKind, specSchemaFor, toOutputs } from "./kinds.ts";
import { withNamesForLinks } from "./links.ts";
import type { Body } from "./model.ts";
import type { CplnResource } from "./resource.ts";
import { markOn, userTags } from "./tags.ts";

export async function importObjects(
  api: ControlPlane,
  kind: CplnKind,
  input: QueryInput<"import">,
): Promise<QueryOutput<"import">> {
  const all = await api.list(kind.wire);
  const chosen = all.filter((item) =>
    input.name === undefined ? item.origin !== "builtin" : item.name === input.name,
  );
  if (input.name !== undefined && chosen.length === 0) throw noSuchThing(kind.kind, input.name, all);

  const found: QueryOutput<"import"> = { items: [], warnings: [] };
  for (const live of chosen) {
    const { body, leftOut } = bodyOf(kind, live);
    const tags = userTags(live);
    const spec = {
      ...(input.credential && { credential: input.credential }),
      ...(input.org && { org: input.org }),
      ...(live.description && live.description !== live.name && { description: live.description }),
      ...(Object.keys(tags).length > 0 && { tags }),
      ...body,
    };
    const resource = { apiVersion: API_VERSION, kind: kind.kind, metadata: { name: live.name }, spec };
    found.items.push({ resource, outputs: toOutputs(live, api.org) });
    found.warnings.push(
      ...leftOut.map(
        (field) => `${live.name}: ${field} holds secrets, so it is not printed. Slipway leaves it as it is.`,
      ),
      ...importWarnings(live.name, resource, markOn(live)),
    );
  }
  return found;
}

/** Leaves out the fields that hold secrets. A spec without them keeps their live values. */
function bodyOf(kind: CplnKind, live: CplnObject): { body: Body; leftOut: string[] } {
  const schema = specSchemaFor(kind);
  const whole = withNamesForLinks(schema, normalize(schema, kind.bodyOf(live)) as Body);
  const fields = [...fieldsIn(schema, whole)];
  const secrets = fields.filter(({ secret }) => secret).map(({ path }) => path.join("."));
  const holders = fields.filter(
    ({ kept, path }) => kept && secrets.some((secret) => secret.startsWith(path.join("."))),
  );
  return {
    body: holders.reduce((rest, { path }) => withValueAt(rest, path, undefined), whole),
    leftOut: kind.wire === "secret" ? ["data"] : holders.map(({ path }) => path.join(".")),
  };
}

/** Control Plane has no list of its versions, but names them when it refuses another. No cluster can come of this body. */
export async function mk8sVersions(
  api: ControlPlane,
  { prefix = "" }: QueryInput<"versions">,
): Promise<QueryOutput<"versions">> {
  const trial = { kind: "mk8s", name: "slipway-trial-versions", spec: { version: "0.0.0" } };
  const details = await api.dryRun("mk8s", trial).then(
    () => [],
    (error: unknown) => (error instanceof RefusedError && error.status === 400 ? error.details : Promise.reject(error)),
  );
  const listed = details
    .find(({ path }) => path.at(-1) === "version")
    ?.message.match(/\[.*\]/)?.[0]
    .match(/\d+\.\d+\.\d+/g);
  if (!listed) {
    throw new SlipwayError("UnexpectedReply", "Control Plane did not name the versions that it offers.", {
      remedy: "Look them up in Control Plane's console.",
    });
  }
  const versions = startingWith(prefix, listed);
  return { versions, latest: versions[0] };
}

export async function joinScript(
  resource: CplnResource,
  { pool, format, ipAddress }: QueryInput<"join">,
): Promise<QueryOutput<"join">> {
  const { name } = resource.target;
  const cluster = await resource.read();
  if (!resource.owns(cluster)) {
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
  return { script: await resource.api.joinScript(name, route, { nodePoolName: pool, ipAddress }) };
}
