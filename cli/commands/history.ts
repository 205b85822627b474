import { InvalidArgumentError } from "commander";
import * as z from "zod";
import { operationsSince } from "../../client/history.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { secondsIn, spanSchema } from "../../schemas/values/duration.ts";
import type { Selector } from "../../schemas/values/selector.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import type { CommandSpec } from "../command.ts";
import { CliError, invalidArguments } from "../errors.ts";
import { OUTPUT, parseRevision, SELECTOR } from "../options.ts";
import { renderHistory, renderOperation, renderRevisions } from "../render/history.ts";
import { type Connected, connect, connectTo } from "../service/connect.ts";

interface HistoryOptions {
  selector?: Selector;
  since?: string;
  access?: boolean;
  revisions?: boolean;
  revision?: number;
}

/** For what is listed without end otherwise: a credential is renewed every hour. */
const DEFAULT_SINCE = "7d";
const FILTERS = ["selector", "since", "access"];

export const historyCommand: CommandSpec = {
  usage: "history [resource] [operation]",
  description: "list who did what and why, in the fleet or to one resource, or show one operation",
  options: [
    SELECTOR,
    {
      flags: "--since <time>",
      description: `such as 24h or 2026-03-01 (default: ${DEFAULT_SINCE}, but all of one resource's operations)`,
      parse: parseSince,
    },
    { flags: "--access", description: "list only who got a credential, and revocations" },
    { flags: "--revisions", description: "list the revisions that a rollback can go to", conflicts: FILTERS },
    {
      flags: "--revision <number>",
      description: "print that one as a file",
      parse: parseRevision,
      conflicts: ["revisions", ...FILTERS],
    },
    OUTPUT,
  ],
  examples: [
    ["Who did what", "slipway history staging"],
    ["What happened in production since yesterday", "slipway history -l env=prod --since 24h"],
    ["An earlier spec, as a file", "slipway history staging --revision 3 > staging.yaml"],
  ],
  async run(context, name: string | undefined, id: string | undefined, options: HistoryOptions) {
    const { revisions, revision, selector, since, access } = options;
    if (name === undefined) {
      if (revisions || revision)
        throw invalidArguments("Revisions are of one resource.", "Name it, as in doks/staging.");
      return await listFleet(await connect(context), options);
    }
    if (selector) throw invalidArguments("That names a resource and selects others.", "Leave one of them out.");
    if (id !== undefined && (revisions || revision || since || access)) {
      throw invalidArguments("That asks for an operation and for a list or a revision.", "Leave one of them out.");
    }
    const connected = await connectTo(context, name);
    const { api, terminal, ref } = connected;
    if (revision) {
      const document = await api.call("getRevision", { ...ref, number: revision });
      terminal.result(document, () => toYaml(document).trimEnd());
    } else if (revisions) {
      const list = await api.list("listRevisions", ref);
      terminal.result(list, () => renderRevisions(list));
    } else {
      await (id === undefined ? listResource(connected, ref, options) : showOperation(connected, ref, id));
    }
  },
};

/** A time without a zone is in UTC, as those that are printed are. */
function parseSince(text: string): string {
  if (spanSchema("1s", "3650d").safeParse(text).success)
    return new Date(Date.now() - secondsIn(text) * 1000).toISOString();
  const forms = [text, `${text}Z`, `${text}:00Z`, `${text}T00:00:00Z`].map((form) => form.replace(" ", "T"));
  const time = forms.find((form) => z.iso.datetime({ offset: true }).safeParse(form).success);
  if (time) return new Date(time).toISOString();
  throw new InvalidArgumentError(
    "Give a length of time such as 24h or 7d, a day such as 2026-03-01, or 2026-03-01T14:30.",
  );
}

async function listFleet({ api, terminal }: Connected, options: HistoryOptions): Promise<void> {
  const { selector, since = parseSince(DEFAULT_SINCE), access: onlyAccess } = options;
  const items = await api.list("listHistory", { since, onlyAccess, selector: selector?.text });
  terminal.result(items, () => renderHistory(items, { since }));
}

async function listResource({ api, terminal }: Connected, ref: Ref, { since, access }: HistoryOptions): Promise<void> {
  const accessSince = since ?? parseSince(DEFAULT_SINCE);
  const [operations, events] = await Promise.all([
    access ? [] : operationsSince(api, ref, since),
    api.list("listAccessHistory", { ...ref, since: accessSince }),
  ]);
  const items = [...operations, ...events].sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
  // A misspelt name must not pass for a resource that nothing has happened to.
  if (items.length === 0 && (await api.call("listOperations", ref)).items.length === 0) {
    throw new CliError("NotFound", `${formatRef(ref)} has no history.`, 'Run "slipway get" to see what there is.');
  }
  // Programs get operations alone, unless they ask for access.
  terminal.result(access ? events : operations, () =>
    renderHistory(items, { ref, since: access ? accessSince : since, accessSince }),
  );
}

async function showOperation({ api, terminal }: Connected, ref: Ref, id: string): Promise<void> {
  const operation = await api.call("getOperation", { id });
  const owner = formatRef(operation.resource);
  if (owner !== formatRef(ref)) {
    throw new CliError(
      "NotFound",
      `That operation belongs to ${owner}.`,
      `See it with: slipway history ${owner} ${id}`,
    );
  }
  terminal.result(operation, () => renderOperation(operation));
}
