import { resolveRef } from "../../client/refs.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { printable } from "../render/text.ts";
import { withService } from "../service/connect.ts";

interface JoinOptions {
  pool: string;
  cloudInit?: boolean;
  ipAddress?: string;
}

export async function join(
  context: Context,
  text: string,
  { pool, cloudInit, ipAddress }: JoinOptions,
): Promise<ExitCode> {
  const { script } = await withService(context, async ({ api }) => {
    const { kind, name } = await resolveRef(api, text);
    return await api.query("join", kind, {
      resource: name,
      pool,
      ipAddress,
      format: cloudInit ? "cloud-init" : "script",
    });
  });
  // A file or a shell gets every byte.
  process.stdout.write(process.stdout.isTTY ? printable(script) : script);
  return EXIT.ok;
}
