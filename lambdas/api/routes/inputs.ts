import * as z from "zod";
import {
  credentialInfoSchema,
  pageOf,
  secretBodySchema,
  secretInfoSchema,
  uploadGrantSchema,
  uploadRequestSchema,
} from "../../../schemas/api/bodies.ts";
import { type CredentialRef, VENDOR_NAMES } from "../../../schemas/kinds/vendors.ts";
import { InvalidInputError, NotFoundError } from "../../engine/errors.ts";
import { setCredential } from "../../engine/requests/credentials.ts";
import { INLINE_PREFIX, VAULT_FOLDERS, vaultName } from "../../engine/secrets.ts";
import { type Call, jsonBody, nameParam, type Route, valid } from "../route.ts";

/** What specs and providers draw on. Values go in, and no route gives one back. */
export const inputRoutes: Route[] = [
  {
    method: "get",
    path: "/v1/secrets",
    summary: "List the names of secrets.",
    status: 200,
    reply: pageOf(secretInfoSchema),
    async handle({ ports }) {
      const names = await ports.vault.list(VAULT_FOLDERS.secrets);
      return { items: names.filter((name) => !name.startsWith(INLINE_PREFIX)).map((name) => ({ name })) };
    },
  },
  {
    method: "put",
    path: "/v1/secrets/{name}",
    summary: "Store a secret that specs can name with secretRef.",
    body: secretBodySchema,
    status: 204,
    handle: async (call) => call.ports.vault.put(secretParam(call), (await jsonBody(call, secretBodySchema)).value),
  },
  {
    method: "delete",
    path: "/v1/secrets/{name}",
    summary: "Delete a secret.",
    status: 204,
    handle: (call) => remove(call, secretParam(call), "secret"),
  },
  {
    method: "get",
    path: "/v1/credentials",
    summary: "List the names of provider credentials.",
    status: 200,
    reply: pageOf(credentialInfoSchema),
    async handle({ ports }) {
      const names = await ports.vault.list(VAULT_FOLDERS.credentials);
      return { items: names.map((path) => path.split("/")).map(([provider, name]) => ({ provider, name })) };
    },
  },
  {
    method: "put",
    path: "/v1/credentials/{provider}/{name}",
    summary: "Store a provider credential. One that replaces another must see the resources that depend on it.",
    body: secretBodySchema,
    status: 204,
    async handle(call) {
      const { value } = await jsonBody(call, secretBodySchema);
      await setCredential(call.ports, call.providers, credentialParam(call), value.trim());
    },
  },
  {
    method: "delete",
    path: "/v1/credentials/{provider}/{name}",
    summary: "Delete a provider credential.",
    status: 204,
    handle: (call) => remove(call, vaultName.credential(credentialParam(call)), "credential"),
  },
  {
    method: "post",
    path: "/v1/uploads",
    summary: "Get a short-lived URL to upload a file to, unless the service has the file already.",
    body: uploadRequestSchema,
    status: 200,
    reply: uploadGrantSchema,
    async handle(call) {
      const { uploads } = call.ports;
      const request = await jsonBody(call, uploadRequestSchema);
      return (await uploads.has(request.sha256)) ? {} : { target: await uploads.grant(request) };
    },
  },
];

function secretParam(call: Call): string {
  const name = nameParam(call);
  if (!name.startsWith(INLINE_PREFIX)) return vaultName.secret(name);
  const message = `starts with "${INLINE_PREFIX}", which is kept for secrets that arrive inside specs`;
  throw new InvalidInputError([{ field: "name", message, remedy: "Choose another name." }]);
}

function credentialParam(call: Call): CredentialRef {
  const provider = valid(z.enum(VENDOR_NAMES), call.http.req.param("provider"), "provider");
  return { provider, name: nameParam(call) };
}

async function remove({ ports }: Call, name: string, sort: "secret" | "credential"): Promise<void> {
  if (!(await ports.vault.has(name))) {
    throw new NotFoundError(`There is no such ${sort}.`, `See what there is with: slipway ${sort} list`);
  }
  await ports.vault.delete(name);
}
