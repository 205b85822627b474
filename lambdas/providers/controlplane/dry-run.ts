import type { Problem } from "../../../schemas/api/problem.ts";
import { formatPath, isRecord } from "../../../schemas/values/path.ts";
import { digestOf } from "../../engine/ids.ts";
import { RefusedError } from "../../vendors/http.ts";
import type { Body, CplnSpec } from "./model.ts";
import type { CplnResource } from "./resource.ts";

/**
 * `dryRun` is not documented. This field makes sure that nothing is created: the server checks the known fields, then
 * refuses it.
 */
const UNKNOWN_FIELD = "slipwayTrial";

/** Control Plane checks a secret's data after it refuses unknown fields, so the dry run never checks it and we must. */
const DATA_RULES: Record<string, Record<string, [pattern: RegExp, message: string]>> = {
  aws: { accessKey: [/^AKIA/, "must start with AKIA"], roleArn: [/^arn:/, "must be an ARN"] },
  ecr: {
    accessKey: [/^AKIA/, "must start with AKIA"],
    roleArn: [/^arn:/, "must be an ARN"],
    repos: [/^\d{12}\.dkr\.ecr\.[a-z0-9-]+\.amazonaws\.com(\/|$)/i, "must be ECR repositories"],
  },
  "azure-connector": { url: [/^https:\/\//, "must be an https URL"] },
  "nats-account": {
    accountId: [/^A[A-Z0-9]{55}$/, "must be the public key of a NATS account"],
    privateKey: [/^SA[A-Z0-9]{56}$/, "must be the seed of a NATS account"],
  },
};

/** What Control Plane would refuse of a new object. Its lists of versions, regions and sizes are nowhere to be read. */
export async function dryRunProblems(
  resource: CplnResource,
  spec: CplnSpec,
  wanted: Body,
  { isNew, replaces }: { isNew: boolean; replaces: boolean },
): Promise<Problem[]> {
  const { api, kind, mark } = resource;
  const fields = kind.createFields({ ...wanted, [UNKNOWN_FIELD]: true });
  const name = `slipway-trial-${digestOf(mark)}`;
  try {
    await api.dryRun(kind.wire, { ...resource.envelope(spec), ...fields, name });
    return dataProblems(wanted);
  } catch (error) {
    if (!(error instanceof RefusedError) || error.status === 401) throw error;
    if (error.status === 400) return [...problemsIn(error), ...dataProblems(wanted)];
    if (error.status === 403 && (isNew || replaces)) return [{ message: error.message, remedy: error.remedy }];
    if (!replaces) return [];
    const remedy = "Make the new one under another name, and delete this one once that works.";
    return [{ message: `The replacement cannot be checked, so nothing is deleted for it. ${error.message}`, remedy }];
  }
}

function dataProblems({ type, data }: Body): Problem[] {
  if (!isRecord(data)) return [];
  const isEncoded = type === "opaque" && data.encoding === "base64";
  const rules: (typeof DATA_RULES)[string] = isEncoded
    ? { payload: [/^([\w+/-]{4})*([\w+/-]{2}==|[\w+/-]{3}=)?$/, "must be base64"] }
    : (DATA_RULES[String(type)] ?? {});
  return Object.entries(rules)
    .filter(([key, [pattern]]) => [data[key] ?? []].flat().some((value) => !pattern.test(String(value))))
    .map(([key, [, message]]) => ({ field: `spec.data.${key}`, message, remedy: "Correct it, and apply again." }));
}

function problemsIn({ message: whole, details, remedy }: RefusedError): Problem[] {
  return (details.length > 0 ? details : [{ message: whole, path: [] }])
    .filter(({ message }) => !message.includes(UNKNOWN_FIELD))
    .map(({ message, path }) => ({
      ...(path.length > 0 && { field: formatPath(path[0] === "spec" ? path : ["spec", ...path]) }),
      message: `Control Plane would refuse it: ${message}.`,
      remedy,
    }));
}
