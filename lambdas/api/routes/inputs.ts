import type { UploadGrant, UploadRequest } from "../../../schemas/api/bodies.ts";
import type { CredentialRef } from "../../../schemas/kinds/vendors.ts";
import { Reach } from "../../engine/access/reach.ts";
import { InvalidInputError, NotFoundError } from "../../engine/errors.ts";
import type { Ports } from "../../engine/ports.ts";
import { setCredential } from "../../engine/requests/credentials.ts";
import { INLINE_PREFIX, VAULT_FOLDERS, vaultName } from "../../engine/secrets.ts";
import type { Handlers, RequestContext } from "../request.ts";
import { noteSupplied } from "../teams/inputs.ts";

/** What specs and providers draw on. Values go in, and no route gives one back. */
export const inputHandlers = {
  async listSecrets({ ports }) {
    const names = await ports.vault.list(VAULT_FOLDERS.secrets);
    return { items: names.filter((name) => !name.startsWith(INLINE_PREFIX)).map((name) => ({ name })) };
  },

  setSecret: ({ ports }, { name, body }) => ports.vault.put(secretPath(name), body.value),
  deleteSecret: ({ ports }, { name }) => remove(ports, secretPath(name), "secret"),

  async listCredentials({ ports }) {
    const paths = (await ports.vault.list(VAULT_FOLDERS.credentials)).map((path) => path.split("/"));
    return { items: paths.map(([provider, name]) => ({ provider, name }) as CredentialRef) };
  },

  setCredential: ({ ports, providers }, { body, ...credential }) =>
    setCredential(ports, providers, credential, body.value.trim()),
  deleteCredential: ({ ports }, credential) => remove(ports, vaultName.credential(credential), "credential"),

  requestUpload: (context, { body }) => grantUpload(context, body),
  requestManifestUpload: (context, { body }) => grantUpload(context, body),
} satisfies Partial<Handlers>;

async function grantUpload({ ports, caller }: RequestContext, request: UploadRequest): Promise<UploadGrant> {
  if (await ports.uploads.has(request.sha256)) return {};
  // Here and not in the teams' check, since a team's role may have the planner's policy too.
  await noteSupplied(await Reach.of(ports, caller), [request.sha256]);
  return { target: await ports.uploads.grant(request) };
}

function secretPath(name: string): string {
  if (!name.startsWith(INLINE_PREFIX)) return vaultName.secret(name);
  const message = `starts with "${INLINE_PREFIX}", which is kept for secrets that arrive inside specs`;
  throw new InvalidInputError([{ field: "name", message, remedy: "Choose another name." }]);
}

async function remove({ vault }: Ports, name: string, sort: "secret" | "credential"): Promise<void> {
  if (!(await vault.has(name))) {
    throw new NotFoundError(`There is no such ${sort}.`, `See what there is with: slipway ${sort} list`);
  }
  await vault.delete(name);
}
