import { setTimeout } from "node:timers/promises";
import {
  CreateSecretCommand,
  DeleteSecretCommand,
  DescribeSecretCommand,
  GetSecretValueCommand,
  PutSecretValueCommand,
  paginateListSecrets,
  RestoreSecretCommand,
  type SecretsManagerClient,
} from "@aws-sdk/client-secrets-manager";
import { FOLDERS } from "../engine/gc/markers.ts";
import type { Vault } from "../engine/ports.ts";
import { isNamed, unlessNamed } from "./errors.ts";

/** A name that ends in a hyphen and six characters is mistaken for an ARN's suffix, so none ends in the user's text. */
const SUFFIX = "/value";
const RECOVERY_DAYS = 7;
/** A restored table may name an inline secret again. With the 7 days before its removal, this outlasts any restore. */
const INLINE_RECOVERY_DAYS = 30;
/** With 6 seconds of waits between them. */
const MOST_TRIES = 6;

interface Settings {
  prefix: string;
  kmsKeyId: string | undefined;
}

/**
 * Every write is its own command, to which the SDK gives a fresh request token and keeps it for its retries. So a
 * repeat is harmless, and no token ever meets a second value.
 */
export function secretsManagerVault(client: SecretsManagerClient, { prefix, kmsKeyId }: Settings): Vault {
  const idOf = (name: string): string => `${prefix}${name}${SUFFIX}`;

  const stateOf = async (name: string): Promise<"live" | "deleted" | "missing"> => {
    const command = new DescribeSecretCommand({ SecretId: idOf(name) });
    const secret = await unlessNamed("ResourceNotFoundException", client.send(command));
    if (secret === undefined) return "missing";
    return secret.DeletedDate ? "deleted" : "live";
  };

  const write = async (
    name: string,
    SecretString: string,
    { replace }: { replace: boolean },
    tries = 1,
  ): Promise<void> => {
    const SecretId = idOf(name);
    const state = await stateOf(name);
    if (state === "missing") {
      const command = new CreateSecretCommand({ Name: SecretId, SecretString, KmsKeyId: kmsKeyId });
      if (await unlessNamed("ResourceExistsException", client.send(command))) return;
    }
    // A deleted name stays taken for the recovery window.
    if (state === "deleted") await client.send(new RestoreSecretCommand({ SecretId }));
    if (!replace && state !== "deleted") return;
    try {
      await client.send(new PutSecretValueCommand({ SecretId, SecretString }));
    } catch (error) {
      // The secret has only just been made, restored or deleted, and that does not show everywhere yet.
      const mayLag = isNamed(error, "ResourceNotFoundException") || isNamed(error, "InvalidRequestException");
      if (!mayLag || tries === MOST_TRIES) throw error;
      await setTimeout(100 * 2 ** tries);
      await write(name, SecretString, { replace: true }, tries + 1);
    }
  };

  return {
    async get(name) {
      try {
        return (await client.send(new GetSecretValueCommand({ SecretId: idOf(name) }))).SecretString;
      } catch (error) {
        if (isNamed(error, "ResourceNotFoundException")) return undefined;
        if (isNamed(error, "InvalidRequestException") && (await stateOf(name)) !== "live") return undefined;
        throw error;
      }
    },
    has: async (name) => (await stateOf(name)) === "live",
    create: (name, value) => write(name, value, { replace: false }),
    put: (name, value) => write(name, value, { replace: true }),

    async delete(name) {
      if ((await stateOf(name)) !== "live") return;
      const RecoveryWindowInDays = name.startsWith(FOLDERS.inlineSecrets) ? INLINE_RECOVERY_DAYS : RECOVERY_DAYS;
      try {
        await client.send(new DeleteSecretCommand({ SecretId: idOf(name), RecoveryWindowInDays }));
      } catch (error) {
        // A delete has no request token, so the repeat of one whose reply was lost finds the secret deleted.
        if (!isNamed(error, "InvalidRequestException") || (await stateOf(name)) === "live") throw error;
      }
    },

    async list(folder) {
      const start = prefix + folder;
      const names: string[] = [];
      for await (const { SecretList = [] } of paginateListSecrets(
        { client },
        { Filters: [{ Key: "name", Values: [start] }] },
      )) {
        for (const { Name = "", DeletedDate } of SecretList) {
          if (Name.startsWith(start) && Name.endsWith(SUFFIX) && !DeletedDate)
            names.push(Name.slice(start.length, -SUFFIX.length));
        }
      }
      return names.sort();
    },
  };
}
