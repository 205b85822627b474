import type { QueryInput, QueryName, QueryOutput } from "../../../schemas/api/queries.ts";
import { formatRef, type Kind } from "../../../schemas/kinds/registry.ts";
import { credentialOf } from "../../../schemas/kinds/resource.ts";
import { NotFoundError } from "../errors.ts";
import type { Ports } from "../ports.ts";
import type { Providers, Queries } from "../provider.ts";
import { ProviderSession } from "../session.ts";
import { existing } from "./accept.ts";

export async function answerQuery<Name extends QueryName>(
  ports: Ports,
  providers: Providers,
  { kind, name, input, caller }: { kind: Kind; name: Name; input: QueryInput<Name>; caller: string },
): Promise<QueryOutput<Name>> {
  const answer: Queries[Name] = providers[kind]?.queries?.[name];
  if (answer === undefined) {
    const kinds = Object.entries(providers).flatMap(([other, { queries }]) => (queries?.[name] ? other : []));
    throw new NotFoundError(`${kind} has no ${name} query.`, `Use one of: ${kinds.join(", ")}.`);
  }
  const ref = "resource" in input ? { kind, name: input.resource } : undefined;
  const resource = ref && existing(await ports.store.resources.get(ref), ref);
  const credential = resource?.desired.credential ?? credentialOf(kind, input);
  const session = new ProviderSession(ports, providers, kind, credential, "request");
  const target = resource && (await session.target(resource, { intent: "apply", revision: resource.desired.revision }));
  ports.log.info("Query asked", { query: name, kind, resource: ref && formatRef(ref), caller });
  return await session.guard(() => answer(input, session.context, target));
}
