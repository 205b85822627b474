import * as z from "zod";
import { SlipwayError, TransientError } from "../../engine/errors.ts";
import {
  exchange,
  isRefusal,
  readReply,
  unless,
  type VendorApi,
  type VendorConnection,
  type VendorRequest,
} from "../http.ts";
import { listedButNotFound } from "../pending-creates.ts";

const detailSchema = z.object({ message: z.string(), path: z.array(z.union([z.string(), z.number()])).catch([]) });
const errorSchema = z.object({
  status: z.unknown().optional(),
  message: z.string(),
  details: z.array(detailSchema).catch([]),
});

const API: VendorApi = {
  name: "Control Plane",
  // As long as Control Plane's own clients wait.
  timeoutSeconds: 90,
  remedies: {
    401: "Store a valid service account key with: slipway credential set controlplane",
    403: "Give Slipway's service account that permission in a policy, then carry on with: slipway reconcile",
    404: "Something was removed meanwhile. Carry on with: slipway reconcile",
    409: "See what else uses or changes it, then carry on with: slipway reconcile",
    429: "Ask Control Plane to raise the quota, then carry on with: slipway reconcile",
  },
  outageRemedy: "When Control Plane is well again, carry on with: slipway reconcile",
  readError(json, status) {
    const error = errorSchema.safeParse(json).data;
    if (error === undefined) return undefined;
    const { message, details } = error;
    const more = details.map((detail) => detail.message).filter((detail) => !message.includes(detail));
    return {
      message: [message, ...more].join("; "),
      details,
      isSigned: error.status === status,
      isQuota: /quota/i.test(message),
    };
  },
};

// Replies are read leniently, and whole: an update sends back the fields that Slipway does not know.

const record = z
  .record(z.string(), z.unknown())
  .nullish()
  .transform((value) => value ?? {});
const linksSchema = z.array(z.object({ rel: z.string(), href: z.string() })).catch([]);

const itemSchema = z.looseObject({
  id: z.string(),
  name: z.string(),
  /** Rises with every write. */
  version: z.number(),
  description: z.string().nullish(),
  tags: record,
  spec: record,
  status: record,
  links: linksSchema,
});
export type CplnObject = z.infer<typeof itemSchema>;

const namedSchema = z.object({ name: z.string() });
const keySchema = z.object({ name: z.string(), description: z.string().nullish() });
export type AccountKey = z.infer<typeof keySchema>;
const accountSchema = namedSchema.extend({ keys: z.array(keySchema).nullish() });
const readySchema = z.object({ ready: z.boolean(), message: z.string().nullish() });
export type Readiness = z.infer<typeof readySchema>;

export type WireKind = "mk8s" | "gvc" | "location" | "secret";
const CHILD_KINDS = ["workload", "volumeset", "identity"];

/** One org. A `path` is below it, as in `gvc/shop`. */
export class ControlPlane {
  constructor(
    private readonly connection: VendorConnection,
    readonly org: string,
  ) {}

  get(path: string): Promise<CplnObject | undefined> {
    return unless(404, this.#send("GET", path, itemSchema));
  }

  list(kind: WireKind): Promise<CplnObject[]> {
    return this.#list(kind, itemSchema);
  }

  /** Linking to a secret takes only the permission to use it, so one that cannot be seen is taken to exist. */
  async exists(path: string): Promise<boolean> {
    return (await unless(403, this.get(path).then(Boolean))) ?? true;
  }

  /** As `workload/api`. */
  async listChildren(gvc: string): Promise<string[]> {
    const children: string[] = [];
    for (const kind of CHILD_KINDS) {
      const items = await this.#list(`gvc/${gvc}/${kind}`, namedSchema);
      children.push(...items.map(({ name }) => `${kind}/${name}`).sort());
    }
    return children;
  }

  async create(kind: WireKind, body: object): Promise<void> {
    await this.#send("POST", kind, z.unknown(), body);
  }

  async dryRun(kind: WireKind, body: { name: string }): Promise<void> {
    await this.#send("PUT", `${kind}/${body.name}?dryRun=true`, z.unknown(), body);
  }

  /** Refused with 409 if someone has written since `seen` was read. */
  async patch(kind: WireKind, seen: CplnObject, body: object): Promise<void> {
    await this.#send("PATCH", `${kind}/${seen.name}`, z.unknown(), { id: seen.id, version: seen.version, ...body });
  }

  /** False for a 404, which is also the answer for what is being deleted already. */
  async delete(path: string): Promise<boolean> {
    return (
      (await unless(
        404,
        this.#send("DELETE", path, z.unknown()).then(() => true),
      )) ?? false
    );
  }

  /** How a cluster that is not ready answers is not documented, so any refusal but of the token means that. */
  async readiness(cluster: string): Promise<Readiness & { mayPass?: boolean }> {
    try {
      return await this.#send("GET", `mk8s/${cluster}/-ready`, readySchema);
    } catch (error) {
      if (!(error instanceof SlipwayError) || isRefusal(error, [401, 403])) throw error;
      return { ready: false, message: error.message, mayPass: error instanceof TransientError };
    }
  }

  async certificateAuthority(cluster: string): Promise<string | undefined> {
    const schema = z.object({ cacerts: z.string().nullish() });
    return (await this.#send("GET", `mk8s/${cluster}/-cacerts`, schema)).cacerts || undefined;
  }

  async joinScript(cluster: string, route: "-join" | "-cloudinit", body: object): Promise<string> {
    return (await this.#send("POST", `mk8s/${cluster}/${route}`, z.object({ script: z.string() }), body)).script;
  }

  /** Undefined if there is no such service account. */
  async listKeys(account: string): Promise<AccountKey[] | undefined> {
    const found = await unless(404, this.#send("GET", `serviceaccount/${account}`, accountSchema));
    if (found) return found.keys ?? [];
    // A wrong 404 would leave its keys unrevoked.
    const listed = await unless(403, this.#list("serviceaccount", namedSchema));
    if (listed?.some(({ name }) => name === account)) throw listedButNotFound("Control Plane", `account ${account}`);
    return undefined;
  }

  async addKey(account: string, description: string): Promise<string> {
    const schema = z.object({ key: z.string().includes(".") });
    return (await this.#send("POST", `serviceaccount/${account}/-addKey`, schema, { description })).key;
  }

  async dropKeys(account: string, names: string[]): Promise<void> {
    await this.#send("PATCH", `serviceaccount/${account}`, z.unknown(), { "$drop/keys": names });
  }

  #send<T>(method: string, path: string, reply: z.ZodType<T>, body?: object): Promise<T> {
    return this.#request({ method, path: `/org/${this.org}/${path}`, body }, reply);
  }

  async #request<T>(request: VendorRequest, reply: z.ZodType<T>): Promise<T> {
    return readReply(API, await exchange(API, this.connection, request), reply);
  }

  /** Only the path and query of a `next` link are used, so that the token goes to no other host. */
  async #list<T>(path: string, item: z.ZodType<T>): Promise<T[]> {
    // An empty list may come without items, so then only its kind tells it from any other object.
    const pageSchema = z
      .object({ kind: z.unknown().optional(), items: z.array(item).nullish(), links: linksSchema })
      .refine(({ kind, items }) => kind === "list" || items, { path: ["items"] });
    const all: T[] = [];
    const seen = new Set<string>();
    for (let next: string | undefined = `/org/${this.org}/${path}`; next !== undefined && !seen.has(next); ) {
      seen.add(next);
      const page: z.infer<typeof pageSchema> = await this.#request({ method: "GET", path: next }, pageSchema);
      all.push(...(page.items ?? []));
      next = page.links.find(({ rel }) => rel === "next")?.href.replace(/^(https?:\/\/[^/]*)?\/*/, "/");
    }
    return all;
  }
}

/** Whose a service account key is. Other tokens do not say. */
export function ownerOfKey(token: string): { org: string; account: string } | undefined {
  const [name, encoded = ""] = token.split(".");
  const [, org, account] = /^([a-z0-9-]+)\.([a-z0-9-]+)\./.exec(Buffer.from(encoded, "base64url").toString()) ?? [];
  return name?.startsWith("s") && org && account ? { org, account } : undefined;
}

/** What the key is listed and revoked by. It is no secret. */
export function nameOfKey(key: string): string {
  return key.split(".")[0] ?? "";
}
