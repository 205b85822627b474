import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { WantedFile } from "../host/files.ts";
import type { Content } from "../host/host.ts";
import type { InputOf } from "../input.ts";
import { TRANSFER_SECONDS } from "./prepare.ts";
import { type HostSession, variablesOf } from "./session.ts";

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
