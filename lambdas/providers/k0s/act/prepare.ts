import { Readable } from "node:stream";
import { SlipwayError } from "../../../engine/errors.ts";
import { type ActResult, type Attempt, DONE } from "../../../engine/provider.ts";
import type { WantedFile } from "../host/files.ts";
import type { Content, Delivery } from "../host/host.ts";
import { concealVariables } from "../host/linux/variables.ts";
import type { InputOf, PrepareInput } from "../input.ts";
import { checksumsOf, download, downloadText, findChecksum } from "../releases.ts";
import { revealVariables } from "../secrets.ts";
import { type HostSession, installedText, variablesOf } from "./session.ts";

export const TRANSFER_SECONDS = 9 * 60;
const NO_CHECKSUM = "Give the binary's SHA-256 in k0sSha256, or put sha256sums.txt beside it.";

/** Marks the host as this cluster's, and puts a verified binary on it. Nothing unverified is ever run or kept. */
export async function prepare(session: HostSession, input: PrepareInput, attempt: Attempt): Promise<ActResult> {
  const host = session.host(input.host);
  const { source, version, stages } = input;
  const content = await binaryOf(session, input);
  if (content) attempt.report(source.from === "host-download" ? "downloading" : "uploading");
  try {
    await session.remote.run(host, {
      purpose: "put k0s in place",
      ...session.on(host).prepare(content && { content, version, stages }),
      seconds: TRANSFER_SECONDS,
      remedy: `Check the version and where the binary comes from. If a checksum is missing: ${NO_CHECKSUM}`,
    });
  } finally {
    if (content && "stream" in content) content.stream.destroy();
  }
  return DONE;
}

async function binaryOf(
  session: HostSession,
  { host, source, sha256 }: PrepareInput,
): Promise<Delivery["content"] | undefined> {
  if (source.from === "existing") return undefined;
  if (source.from === "upload")
    return { stream: await session.context.openUpload(source.digest), digest: sha256 ?? source.digest };
  if (source.from === "host-download")
    return { url: source.url, digest: sha256, variables: await variablesOf(session, host) };

  const sums = checksumsOf(source.url);
  const digest = sha256 ?? findChecksum(await downloadText(sums.url, 30, NO_CHECKSUM), sums.name);
  if (digest === undefined)
    throw new SlipwayError("NoChecksum", `${sums.url} does not list ${sums.name}.`, { remedy: NO_CHECKSUM });
  const { body } = await download(source.url, TRANSFER_SECONDS, "Check spec.k0s.version.");
  return { stream: Readable.from(body ?? []), digest };
}

export async function place(session: HostSession, { host: id, file, writes }: InputOf<"place">): Promise<ActResult> {
  const host = session.host(id);
  const content = writes ? await contentOf(session, id, file.source) : undefined;
  try {
    await session.remote.run(host, {
      purpose: `put ${file.path} in place`,
      ...session.on(host).place(file, content),
      seconds: TRANSFER_SECONDS,
      remedy: "Correct the file's source, place or owner, and apply again.",
    });
  } finally {
    if (content && "stream" in content) content.stream.destroy();
  }
  return DONE;
}

async function contentOf(session: HostSession, id: string, source: WantedFile["source"]): Promise<Content> {
  if ("upload" in source) return { stream: await session.context.openUpload(source.upload), digest: source.upload };
  if ("content" in source) return { text: await session.context.reveal(source.content) };
  return { url: source.url, variables: await variablesOf(session, id) };
}

export async function adopt(
  session: HostSession,
  { host: id, seen = "", settings }: InputOf<"adopt">,
): Promise<ActResult> {
  const host = session.host(id);
  const installed = settings && (await installedText(session, settings));
  await session.remote.run(host, { purpose: "put the ownership mark", ...session.on(host).adopt(seen, installed) });
  return DONE;
}

export async function conceal(
  { context, remote, mark, host }: HostSession,
  input: InputOf<"conceal">,
): Promise<ActResult> {
  const job = concealVariables(host(input.host), mark, await revealVariables(context, input.secrets), input.exposed);
  await remote.run(host(input.host), { purpose: "hide the secret variables", ...job });
  return DONE;
}
