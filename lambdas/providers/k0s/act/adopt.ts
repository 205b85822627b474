import { type ActResult, DONE } from "../../../engine/provider.ts";
import type { InputOf } from "../input.ts";
import { installedText } from "./service.ts";
import type { HostSession } from "./session.ts";

export async function adopt(
  session: HostSession,
  { host: id, seen = "", settings }: InputOf<"adopt">,
): Promise<ActResult> {
  const host = session.host(id);
  const installed = settings && (await installedText(session, settings));
  await session.remote.run(host, { purpose: "put the ownership mark", ...session.on(host).adopt(seen, installed) });
  return DONE;
}
