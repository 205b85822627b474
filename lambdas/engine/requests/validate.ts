import pLimit from "p-limit";
import type { FieldProblem } from "../../../schemas/api/problem.ts";
import type { LocalFile } from "../../../schemas/kinds/definition.ts";
import { secretRefSchema, uploadRefSchema } from "../../../schemas/kinds/fields.ts";
import { KINDS, parseRef } from "../../../schemas/kinds/registry.ts";
import { type Resource, refOf, secretsOf, uploadsOf } from "../../../schemas/kinds/resource.ts";
import { InvalidInputError } from "../errors.ts";
import type { Ports } from "../ports.ts";
import type { ResourceRecord } from "../records.ts";
import { nameSecrets, VAULT_CALLS_AT_ONCE, vaultName } from "../secrets.ts";

/** Refuses a well-formed resource that points at something the service does not have. Stores nothing. */
export async function checkReferences(
  ports: Ports,
  resource: Resource,
  { preview }: { preview: boolean },
): Promise<void> {
  const problems = [
    ...localFileProblems(ports, resource),
    ...(await missingSecrets(ports, resource)),
    ...unknownOutputSources(resource),
    // A preview of a cluster needs only an upload's digest, so that looking costs no transfer.
    ...(preview && !KINDS[resource.kind].within ? [] : await missingUploads(ports, resource)),
  ];
  if (problems.length > 0) throw new InvalidInputError(problems);
}

/** Refuses a resource that cannot be meant as an update of the stored one. */
export async function checkUpdate({ store }: Ports, stored: ResourceRecord | undefined, next: Resource): Promise<void> {
  const { checkUpdate: findProblems } = KINDS[next.kind];
  if (stored === undefined || findProblems === undefined) return;
  // A resource that has made nothing, and is not about to, can be corrected freely.
  if (stored.memo === undefined && stored.active === undefined && stored.queued === undefined) return;
  const previous = await store.documents.get<Resource>(stored.applied?.revision ?? stored.desired.revision);
  const problems = findProblems(previous.spec, next.spec);
  if (problems.length > 0) {
    throw new InvalidInputError(problems.map((problem) => ({ ...problem, path: ["spec", ...problem.path] })));
  }
}

/** Someone who may only preview must not be able to send a stored secret to a host of their choosing. */
export async function refuseNewSecretRecipients({ store, vault }: Ports, resource: Resource): Promise<void> {
  const usesOf = (of: Resource, { spec } = of): { path: FieldProblem["path"]; use: string }[] =>
    secretsOf(of).flatMap(({ path, value }) => {
      // No secret's name has a space, so this cannot collide with one.
      const name = value === true ? "own key" : secretRefSchema.safeParse(value).data?.secretRef;
      const recipient = KINDS[of.kind].secretRecipient?.(spec, path.slice(1));
      return name && recipient ? [{ path, use: `${name} ${recipient}` }] : [];
    });
  const revision = (await store.resources.get(refOf(resource)))?.applied?.revision;
  const applied = new Set(revision ? usesOf(await store.documents.get<Resource>(revision)).map(({ use }) => use) : []);
  // A recipient may depend on a secret, such as the CA that vouches for it, which the applied spec has only by name.
  const problems = usesOf(resource, (await nameSecrets(vault, resource)).named)
    .filter(({ use }) => !applied.has(use))
    .map(({ path }) => ({
      path,
      message: "would take a stored secret to a host or user that it has not been applied with",
      remedy:
        "Give the key or the password itself, or have an operator run slipway apply, which shows the plan before it asks.",
    }));
  if (problems.length > 0) throw new InvalidInputError(problems);
}

const NOT_FOR_THE_SERVICE: Record<LocalFile["use"], Omit<FieldProblem, "path">> = {
  upload: {
    message: "names a local file, which the service cannot read",
    remedy: "Submit with the slipway CLI, or upload the file and give { upload: SHA256 }.",
  },
  "ssh-key": {
    message: "is required, because the service cannot read key files",
    remedy: "Submit with the slipway CLI, or give the key itself, { secretRef: NAME } or serviceKey: true.",
  },
  pem: {
    message: "names a local file, which the service cannot read",
    remedy: "Submit with the slipway CLI, or give the PEM text or { secretRef: NAME } in caCert, cert or key.",
  },
  "ssh-config": {
    message: "depends on your SSH config, which the service cannot read",
    remedy: "Submit with the slipway CLI, or spell it out in the fields of ssh.",
  },
  manifests: {
    message: "names a chart or a local file, which the service cannot read",
    remedy: "Submit with the slipway CLI, or list the objects themselves in spec.manifests.",
  },
  machine: {
    message: "needs a service that runs on your own machine, and this one does not",
    remedy: "Reach the host with ssh and a key, or use the embedded service.",
  },
};

function localFileProblems({ machine }: Ports, { kind, spec }: Resource): FieldProblem[] {
  return (KINDS[kind].localFiles?.(spec) ?? [])
    .filter(({ use }) => use !== "machine" || machine === undefined)
    .map((file) => ({
      path: ["spec", ...("into" in file ? file.into : file.field)],
      ...NOT_FOR_THE_SERVICE[file.use],
    }));
}

function unknownOutputSources({ kind, spec }: Resource): FieldProblem[] {
  const remedy = "Write it like doks/staging.endpoint.";
  return (KINDS[kind].takesOutputsOf?.(spec) ?? [])
    .filter(({ resource }) => parseRef(resource) === undefined)
    .map(({ path, resource }) => ({
      path: ["spec", ...path],
      message: `names ${resource}, which is no resource`,
      remedy,
    }));
}

function missingSecrets({ vault }: Ports, resource: Resource): Promise<FieldProblem[]> {
  return findMissing(
    secretsOf(resource).map(({ path, value }) => ({ path, name: secretRefSchema.safeParse(value).data?.secretRef })),
    (name) => vault.has(vaultName.secret(name)),
    (name) => ({ message: `names the unknown secret "${name}"`, remedy: `Store it with: slipway secret set ${name}` }),
  );
}

export function missingUploads({ uploads }: Ports, resource: Resource): Promise<FieldProblem[]> {
  return findMissing(
    uploadsOf(resource).map(({ path, value }) => ({
      path,
      name: uploadRefSchema.loose().safeParse(value).data?.upload,
    })),
    (digest) => uploads.has(digest),
    () => ({ message: "names a file that has not been uploaded", remedy: "Send it through POST /v1/uploads first." }),
  );
}

/** Many hosts share one key or binary, so each name is looked up, and reported, once. */
async function findMissing(
  references: { path: FieldProblem["path"]; name: string | undefined }[],
  exists: (name: string) => Promise<boolean>,
  describe: (name: string) => Omit<FieldProblem, "path">,
): Promise<FieldProblem[]> {
  const firstPaths = new Map<string, FieldProblem["path"]>();
  for (const { path, name } of references) if (name !== undefined && !firstPaths.has(name)) firstPaths.set(name, path);
  const problems = await pLimit(VAULT_CALLS_AT_ONCE).map(firstPaths, async ([name, path]) =>
    (await exists(name)) ? [] : [{ path, ...describe(name) }],
  );
  return problems.flat();
}
