import type { Problem } from "../../../schemas/api/problem.ts";
import { formatRef, KIND_NAMES } from "../../../schemas/kinds/registry.ts";
import type { CredentialRef } from "../../../schemas/kinds/vendors.ts";
import { ConflictError, TransientError } from "../errors.ts";
import { everyResource } from "../listing.ts";
import type { Ports } from "../ports.ts";
import type { Observation, Providers } from "../provider.ts";
import { appliedCredential, type ResourceRecord } from "../records.ts";
import { vaultName } from "../secrets.ts";
import { ProviderSession } from "../session.ts";

/** Stores a credential. One that would replace another must first see every resource that depends on that. */
export async function setCredential(
  ports: Ports,
  providers: Providers,
  credential: CredentialRef,
  value: string,
): Promise<void> {
  const name = vaultName.credential(credential);
  if (await ports.vault.has(name)) {
    const problems = await findInvisibleResources({ ...ports, presetCredential: () => value }, providers, credential);
    if (problems.length > 0) {
      const message = "The new token cannot see all that depends on it, so the old one stays.";
      const remedy = "Give a token of the same account, with the scopes that the old one has.";
      throw new ConflictError("CredentialInsufficient", message, { remedy, problems });
    }
  }
  await ports.vault.put(name, value);
}

async function findInvisibleResources(
  ports: Ports,
  providers: Providers,
  credential: CredentialRef,
): Promise<Problem[]> {
  const dependents: ResourceRecord[] = [];
  for await (const resource of everyResource(ports.store)) {
    const used = appliedCredential(resource);
    const hasMadeSomething = resource.memo !== undefined;
    if (hasMadeSomething && used?.provider === credential.provider && used.name === credential.name)
      dependents.push(resource);
  }

  const problems: Problem[] = [];
  for (const kind of KIND_NAMES) {
    const resources = dependents.filter((resource) => resource.kind === kind);
    if (resources.length === 0) continue;
    const session = new ProviderSession(ports, providers, kind, credential, "request");
    // The orphan goal needs no spec, and only reads what exists.
    const targets = await Promise.all(
      resources.map((resource) => session.target(resource, { ...resource.desired, intent: "orphan" })),
    );
    const observations = await session.guard(() => session.observe(targets));
    for (const [index, resource] of resources.entries()) {
      const observation = observations[index];
      const problem = observation && problemWith(resource, observation);
      if (problem) problems.push(session.redactor.redact(problem));
    }
  }
  return problems;
}

function problemWith(resource: ResourceRecord, observation: Observation): Problem | undefined {
  const ref = formatRef(resource);
  if (observation.presence === "unreadable") {
    // An outage says nothing about the token.
    if (observation.error instanceof TransientError) throw observation.error;
    return { message: `${ref}: ${observation.error.message}`, remedy: observation.error.remedy };
  }
  if (observation.presence === "present" || resource.status.phase !== "Ready") return undefined;
  return { message: `${ref}: The token does not find it.`, remedy: `If it is gone, run: slipway reconcile ${ref}` };
}
