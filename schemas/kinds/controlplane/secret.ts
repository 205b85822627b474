import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { check, closed, rule } from "../../values/check.ts";
import { isRecord, type Path, valueAt } from "../../values/path.ts";
import type { Starter } from "../definition.ts";
import { secretSchema } from "../fields.ts";
import { commonShape, texts } from "./fields.ts";
import { controlPlaneKind } from "./kind.ts";
import { withTraits } from "./traits.ts";

export const SECRET_TYPES = [
  "opaque",
  "dictionary",
  "docker",
  "ecr",
  "gcp",
  "aws",
  "azure-sdk",
  "azure-connector",
  "keypair",
  "tls",
  "userpass",
  "nats-account",
] as const;

const [required, optional] = [secretSchema, secretSchema.optional()];
const encoding = z.enum(["plain", "base64"]).optional();
const aws = { accessKey: required, secretKey: required, roleArn: optional, externalId: optional };
const DATA_SCHEMAS: Record<(typeof SECRET_TYPES)[number], z.ZodType> = {
  opaque: closed({ payload: required, encoding }),
  dictionary: z.record(z.string(), required),
  docker: required,
  ecr: closed({ ...aws, repos: texts.min(1) }),
  gcp: required,
  aws: closed(aws),
  "azure-sdk": required,
  "azure-connector": closed({ url: required, code: required }),
  keypair: closed({ secretKey: required, publicKey: optional, passphrase: optional }),
  tls: closed({ cert: required, key: optional, chain: optional }),
  userpass: closed({ username: required, password: required, encoding }),
  "nats-account": closed({ accountId: required, privateKey: required }),
};

/** The types whose data is one JSON text. */
const WHOLE = ["docker", "gcp", "azure-sdk"];

const dataSchema = z.union([z.string(), z.record(z.string(), z.union([secretSchema, texts]))]);

const specSchema = closed({
  ...commonShape,
  type: withTraits({ fixed: true }, z.enum(SECRET_TYPES)).describe(
    "What it holds, which decides the fields of data. Changing it replaces the secret.",
  ),
  data: withTraits({ secret: true, kept: true, stored: asStored }, dataSchema)
    .optional()
    .describe("The content. Each value may be { secretRef: NAME }. Without it, what exists is left as it is."),
}).check(rule(checkData));
export type SecretSpec = z.infer<typeof specSchema>;

function checkData(spec: unknown): FieldProblem[] {
  const type = SECRET_TYPES.find((name) => name === valueAt(spec, ["type"]));
  const data = valueAt(spec, ["data"]);
  if (type === undefined || !dataSchema.safeParse(data).success) return [];
  const checked = check(DATA_SCHEMAS[type], data);
  return checked.ok ? [] : checked.problems.map((problem) => ({ ...problem, path: ["data", ...problem.path] }));
}

/** The host is in lower case, and has no slash after it unless a path follows. */
function storedRepo(repo: unknown): string {
  return String(repo).replace(/^([^/]+)(\/$)?/, (_, host: string) => host.toLowerCase());
}

function asStored(data: unknown): unknown {
  if (!isRecord(data)) return data;
  const { encoding, repos } = data;
  return {
    ...data,
    encoding: encoding === "plain" ? undefined : encoding,
    repos: Array.isArray(repos) ? [...new Set(repos.map(storedRepo))].sort() : repos,
  };
}

function secretFields({ type, data = {} }: SecretSpec): Path[] {
  if (WHOLE.includes(type)) return [["data"]];
  const isPlain = (key: string): boolean => type !== "dictionary" && ["encoding", "repos"].includes(key);
  return Object.keys(data).flatMap((key) => (isPlain(key) ? [] : [["data", key]]));
}

const starter: Starter = {
  summary: "A Control Plane secret, such as the token with which it makes an mk8s cluster's machines.",
  spec: (name, yamlName) => `
  # The type decides the fields of data. Others are dictionary, docker, keypair, tls and userpass.
  type: opaque
  data:
    # The value stays out of this file. Store it with: slipway secret set ${name}
    payload: { secretRef: ${yamlName} }`,
  stepsBefore: (name) => [`slipway secret set ${name}`],
};

export const controlPlaneSecret = controlPlaneKind("cpln-secret", () => specSchema, {
  title: "Control Plane secret",
  starter,
  secretFields,
});
