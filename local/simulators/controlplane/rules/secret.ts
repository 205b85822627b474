import * as z from "zod";
import { arn, fields, sortedSet, text } from "./common.ts";

const encoding = z.enum(["plain", "base64"]).default("plain");
const accessKey = { accessKey: text.startsWith("AKIA"), secretKey: text };
const role = { roleArn: arn, externalId: text };

const ecrRepository = text
  .transform((repository) => repository.replace(/^[^/]+/, (host) => host.toLowerCase()).replace(/^([^/]+)\/$/, "$1"))
  .refine(
    (repository) => /^\d{12}\.dkr\.ecr\.[a-z0-9-]+\.amazonaws\.com(\/|$)/.test(repository),
    "is not a valid ECR repo",
  );

/** The rule for `data`, by the secret's type. */
export const SECRET_DATA: Record<string, z.ZodType> = {
  opaque: z
    .strictObject({ payload: text, encoding })
    .refine(({ payload, encoding }) => encoding === "plain" || z.base64().safeParse(payload).success, {
      path: ["payload"],
      message: "must be a valid base64 string",
    }),
  dictionary: z.record(z.string().regex(/^[-.\w]+$/), z.string()),
  // These three hold a JSON document as text.
  docker: text,
  gcp: text,
  "azure-sdk": text,
  aws: fields(accessKey, role),
  ecr: fields(accessKey, { ...role, repos: sortedSet(z.array(ecrRepository).min(1).max(20)) }),
  "azure-connector": z.strictObject({ url: z.url({ protocol: /^https$/ }), code: text }),
  keypair: fields({ secretKey: text }, { publicKey: text, passphrase: text }),
  tls: fields({ cert: text }, { key: text, chain: text }),
  userpass: z.strictObject({ username: text, password: text, encoding }),
  // The server verifies the checksums of both as well.
  "nats-account": z.strictObject({
    accountId: text.regex(/^A[A-Z0-9]{55}$/),
    privateKey: text.regex(/^SA[A-Z0-9]{56}$/),
  }),
};
