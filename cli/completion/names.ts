import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "../../client/api.ts";
import { formatRef, KIND_NAMES, KINDS } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import type { Context } from "../context.ts";
import { withService } from "../service/connect.ts";
import { EMBEDDED, readContexts } from "../service/contexts.ts";
import type { Candidate } from "./suggest.ts";

type Lookup = (context: Context, typed: string) => Promise<Candidate[]>;

/** The shell is frozen meanwhile. */
const PATIENCE_MS = 3000;
/** What a service says goes on a command line, where it has to stay one plain word. */
const PLAIN_WORD = /^[\w./=,-]+$/;

function fromService(ask: (api: Api, typed: string) => Promise<Candidate[]>): Lookup {
  return (context, typed) => withService(context, ({ api }) => ask(api, typed), { start: false });
}

const resources = fromService(async (api, typed) =>
  (await api.resources.list()).map((resource) => {
    const ref = formatRef(refOf(resource));
    return { value: ref.startsWith(typed) ? ref : resource.metadata.name, description: resource.status.phase };
  }),
);

/** By the placeholder that an argument or an option's value has in the grammar. */
const LOOKUPS: Record<string, Lookup> = {
  resource: resources,
  resources,
  kind: async () => KIND_NAMES.map((kind) => ({ value: KINDS[kind].shortName, description: kind })),
  context: async ({ env }) => [
    { value: EMBEDDED },
    ...(await readContexts(env)).contexts.map(({ name }) => ({ value: name })),
  ],
  selector: fromService(async (api, typed) => {
    const earlier = typed.slice(0, typed.lastIndexOf(",") + 1);
    const labels = (await api.resources.list()).flatMap(({ metadata }) => Object.entries(metadata.labels));
    return labels.map(([key, value]) => ({ value: `${earlier}${key}=${value}` }));
  }),
  secret: fromService(async (api) => (await api.secrets.list()).map(({ name }) => ({ value: name }))),
  rollout: fromService(async (api) =>
    (await api.rollouts.list()).map(({ id, state }) => ({ value: id, description: state })),
  ),
};

/** Only reads, and starts no service. Whatever goes wrong, there are just no names. */
export async function namesFor(context: Context, placeholder: string, typed: string): Promise<Candidate[]> {
  const lookup = LOOKUPS[placeholder];
  if (!lookup) return [];
  const found = await Promise.race([lookup(context, typed).catch(() => []), sleep(PATIENCE_MS, [])]);
  return [...new Map(found.filter(({ value }) => PLAIN_WORD.test(value)).map((each) => [each.value, each])).values()];
}
