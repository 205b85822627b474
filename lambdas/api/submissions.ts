import * as z from "zod";
import { CLAIMS, fingerprintSchema, type Operation, operationSchema } from "../../schemas/api/bodies.ts";
import { rolloutIdSchema } from "../../schemas/api/rollouts.ts";
import { readRequestBody } from "../../schemas/formats/index.ts";
import { nameSchema } from "../../schemas/kinds/fields.ts";
import { formatRef, parseRef } from "../../schemas/kinds/registry.ts";
import { type Resource, refSchema } from "../../schemas/kinds/resource.ts";
import { InvalidInputError } from "../engine/errors.ts";
import type { Submission } from "../engine/requests/submit.ts";
import { viewOperation } from "../engine/requests/views.ts";
import { preconditionOf } from "./etag.ts";
import { bodyBytes, type Call, refParam, valid } from "./route.ts";

// What the routes that start an operation share.

export const DRY_RUN = { dryRun: "`true` makes a preview, which changes nothing." };
export const accepted = { status: 202, reply: operationSchema } as const;

export function follow({ ports, http }: Call, operationId: string): Promise<Operation> {
  http.header("Location", `/v1/operations/${operationId}`);
  return viewOperation(ports, operationId);
}

/** Strict, because a dry run that is misread is a real one. */
export function switchOf({ http }: Call, name: string): boolean {
  return valid(z.enum(["true", "false"]).optional(), http.req.query(name), name) === "true";
}

export function submissionOf({ caller, http }: Call, preview: boolean, listed?: string[]): Submission {
  const expects = preconditionOf(http.req.header("If-Match"), http.req.header("If-None-Match"));
  const claim = valid(z.enum(CLAIMS).optional(), http.req.query("claim"), "claim");
  const set = valid(nameSchema.optional(), http.req.query("set"), "set");
  const fingerprint = valid(fingerprintSchema.optional(), http.req.query("fingerprint"), "fingerprint");
  const listOf = (name: string, item: z.ZodType<string>): string[] | undefined =>
    valid(z.array(item).optional(), http.req.query(name)?.split(","), name);
  const alongWith = normalRefs(listed ?? listOf("with", refSchema));
  const overrides = listOf("overrideRollout", rolloutIdSchema);
  return { requestedBy: caller, preview, claim, set, fingerprint, alongWith, overrides, expects };
}

/** A kind may have been given by either of its names. */
export function normalRefs(texts: string[] = []): string[] {
  return texts.flatMap((text) => parseRef(text) ?? []).map(formatRef);
}

export async function resourceBody(call: Call): Promise<Resource> {
  return resourceIn(call, await bodyBytes(call));
}

export function resourceIn(call: Call, body: Uint8Array): Resource {
  const { kind, name } = refParam(call);
  const read = readRequestBody(body);
  if ("problems" in read) throw new InvalidInputError(read.problems);

  const { resource } = read;
  if (resource.kind === kind && resource.metadata.name === name) return resource;
  const field = resource.kind === kind ? "metadata.name" : "kind";
  const remedy = `Send it to .../${resource.kind}/${resource.metadata.name}.`;
  throw new InvalidInputError([{ field, message: "differs from the URL", remedy }]);
}
