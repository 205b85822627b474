import { setTimeout as sleep } from "node:timers/promises";
import type { ApiClient } from "../../client/api.ts";
import { refString } from "../../client/refs.ts";
import { EMBEDDED, readContexts } from "../../client/service/contexts.ts";
import { KIND_NAMES, KINDS } from "../../schemas/kinds/registry.ts";
import type { CommandContext } from "../command.ts";
import { connect } from "../service/connect.ts";
import type { Suggestion } from "./suggest.ts";

type Lookup = (context: CommandContext, typed: string) => Promise<Suggestion[]>;

/** The shell is frozen meanwhile. */
const TIMEOUT_MS = 3000;
/** What a service says goes on a command line, where it has to stay one plain word. */
const PLAIN_WORD = /^[\w./=,-]+$/;

function fromService(ask: (api: ApiClient, typed: string) => Promise<Suggestion[]>): Lookup {
  return async (context, typed) => ask((await connect(context, { start: false })).api, typed);
}

const resources = fromService(async (api, typed) =>
  (await api.list("listResources")).map((resource) => {
    const ref = refString(resource);
    return { value: ref.startsWith(typed) ? ref : resource.metadata.name, description: resource.status.phase };
  }),
);

/** By the placeholder that an argument or an option's value has in its command's spec. */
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
    const labels = (await api.list("listResources")).flatMap(({ metadata }) => Object.entries(metadata.labels));
    return labels.map(([key, value]) => ({ value: `${earlier}${key}=${value}` }));
  }),
  secret: fromService(async (api) => (await api.list("listSecrets")).map(({ name }) => ({ value: name }))),
  rollout: fromService(async (api) =>
    (await api.list("listRollouts")).map(({ id, state }) => ({ value: id, description: state })),
  ),
};

/** Only reads, and starts no service. Whatever goes wrong, there are just no names. */
export async function namesFor(context: CommandContext, placeholder: string, typed: string): Promise<Suggestion[]> {
  const lookup = LOOKUPS[placeholder];
  if (!lookup) return [];
  const found = await Promise.race([lookup(context, typed).catch(() => []), sleep(TIMEOUT_MS, [])]);
  return [...new Map(found.filter(({ value }) => PLAIN_WORD.test(value)).map((each) => [each.value, each])).values()];
}
