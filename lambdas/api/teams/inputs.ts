import pLimit from "p-limit";
import { readUpToLimit } from "../../../schemas/formats/source.ts";
import { bundleSchema } from "../../../schemas/kinds/addon/bundle.ts";
import { isSecret } from "../../../schemas/kinds/addon/objects.ts";
import { secretRefSchema, uploadRefSchema } from "../../../schemas/kinds/fields.ts";
import { formatRef, KINDS } from "../../../schemas/kinds/registry.ts";
import { credentialOf, type Resource, refOf, secretsOf, uploadsOf } from "../../../schemas/kinds/resource.ts";
import type { Team } from "../../../schemas/kinds/settings/teams.ts";
import type { CredentialRef } from "../../../schemas/kinds/vendors.ts";
import { parseJson } from "../../../schemas/values/json.ts";
import { formatPath, type Path } from "../../../schemas/values/path.ts";
import type { Reach } from "../../engine/access/reach.ts";
import type { NamedRecords } from "../../engine/ports.ts";
import { listRevisions } from "../../engine/requests/revisions.ts";
import { INLINE_PREFIX, nameSecrets } from "../../engine/secrets.ts";
import { ForbiddenError } from "../problems.ts";
import { READS_AT_ONCE } from "./rights.ts";

// Which credentials, secrets and uploads a team's spec may draw on. Whoever views a spec can read the names of its inline
// secrets and the digests of its uploads, so knowing one proves nothing.

/** Something of the service's that a spec names. */
interface Use {
  sort: "secret" | "inline secret" | "service key" | "upload";
  name: string;
  path: Path;
  /** Equal for the same thing in the same sort of field, going to the same host. */
  key: string;
}

const suppliedIn = ({ ports }: Reach): NamedRecords<object> => ports.store.recordsNamed("supplied");

/** Records that the caller's teams have had the content behind these digests or inline secrets' names. */
export async function noteSupplied(reach: Reach, names: string[]): Promise<void> {
  const keys = reach.teams.flatMap((team) => names.map((name) => `${team.name}/${name}`));
  await pLimit(READS_AT_ONCE).map(keys, (key) => suppliedIn(reach).update(key, (known) => known ?? {}));
}

async function wasSupplied(reach: Reach, teams: Team[], name: string): Promise<boolean> {
  return (await Promise.all(teams.map((team) => suppliedIn(reach).get(`${team.name}/${name}`)))).some(Boolean);
}

export function requireCredential(teams: Team[], credential: CredentialRef | undefined): void {
  const name = credential && `${credential.provider}/${credential.name}`;
  if (name === undefined || teams.some(({ credentials }) => credentials?.includes(name))) return;
  const remedy = "Name one of your team's, or have an administrator add it to the team's credentials.";
  throw new ForbiddenError(`Your team may not use the credential ${name}.`, remedy);
}

export async function requireArchive(reach: Reach, digest: string): Promise<void> {
  if (await wasSupplied(reach, reach.teams, digest)) return;
  throw new ForbiddenError("Your team has not uploaded that archive.", "Have an operator restore from it.");
}

/** `teams` are those that have the right on the resource. One team's secret is not for another's cluster. */
export async function requireInputs(reach: Reach, teams: Team[], resource: Resource, preview: boolean): Promise<void> {
  const { kind, spec } = resource;
  requireCredential(teams, credentialOf(kind, spec));
  const { named, values } = await nameSecrets(reach.ports.vault, resource);
  await noteSupplied(reach, [...values.keys()]);

  const isTheirs = async ({ sort, name }: Use): Promise<boolean> => {
    if (sort === "secret") return teams.some(({ secrets }) => secrets?.includes(name));
    if (sort === "service key") return false;
    // Only an add-on's preview reads its uploads.
    if (values.has(name) || (sort === "upload" && preview && !KINDS[kind].within)) return true;
    return (
      (await wasSupplied(reach, teams, name)) || (!!KINDS[kind].within && sort === "upload" && isPlain(reach, name))
    );
  };
  const uses = [...new Map(usesIn(named).map((use) => [use.key, use])).values()];
  const answers = await pLimit(READS_AT_ONCE).map(uses, isTheirs);
  const foreign = uses.filter((_use, index) => !answers[index]);
  const [first] = [
    ...foreign.filter(({ sort }) => sort === "secret"),
    ...(await notInRevisions(reach, resource, foreign)),
  ];
  if (first) throw refusal(resource, first);
}

function usesIn(resource: Resource): Use[] {
  const { kind, spec } = resource;
  const secrets = secretsOf(resource).flatMap(({ path, value }): Use[] => {
    const name = value === true ? "" : secretRefSchema.safeParse(value).data?.secretRef;
    if (name === undefined) return [];
    const sort = value === true ? "service key" : name.startsWith(INLINE_PREFIX) ? "inline secret" : "secret";
    const field = path.filter((part) => typeof part === "string");
    return [
      { sort, name, path, key: JSON.stringify([name, field, KINDS[kind].secretRecipient?.(spec, path.slice(1))]) },
    ];
  });
  const uploads = uploadsOf(resource).flatMap(({ path, value }): Use[] => {
    const name = uploadRefSchema.loose().safeParse(value).data?.upload;
    return name ? [{ sort: "upload", name, path, key: name }] : [];
  });
  return [...secrets, ...uploads];
}

/** A bundle without Secrets, such as a maker's install.yaml, is often the same for many teams. */
async function isPlain({ ports: { uploads } }: Reach, digest: string): Promise<boolean> {
  if (!(await uploads.has(digest))) return false;
  const text = Buffer.from(await readUpToLimit(await uploads.open(digest))).toString();
  return bundleSchema.safeParse(parseJson(text)).data?.objects.every(({ object }) => !isSecret(object)) ?? false;
}

/** What the resource has been submitted with may stay where it was, as in a rollback. */
async function notInRevisions(reach: Reach, resource: Resource, uses: Use[]): Promise<Use[]> {
  const stored = uses.length > 0 && (await reach.stored(refOf(resource)));
  if (!stored) return uses;
  let left = uses;
  for (const digest of new Set((await listRevisions(reach.ports, stored)).map((revision) => revision.digest))) {
    const known = new Set(usesIn(await reach.ports.store.documents.get<Resource>(digest)).map(({ key }) => key));
    left = left.filter(({ key }) => !known.has(key));
    if (left.length === 0) break;
  }
  return left;
}

function refusal(resource: Resource, { sort, name, path }: Use): ForbiddenError {
  const [what, remedy] = {
    secret: [`the secret "${name}"`, "Name one of your team's, or have an administrator add it to the team's secrets."],
    "inline secret": ["a secret from another spec or field", "Give the value itself."],
    "service key": ["the service's key for a new login", "Give a key of your own, or have an operator apply it once."],
    upload: ["a file that someone else has uploaded", "Have an operator apply it once."],
  }[sort] as [string, string];
  return new ForbiddenError(
    `Your team may not use ${what}, in ${formatPath(path)} of ${formatRef(refOf(resource))}.`,
    remedy,
  );
}
