import type { Api } from "../../client/api.ts";
import { type Change, makeChanges } from "../../client/changes.ts";
import { resolveRef } from "../../client/refs.ts";
import { type Upload, Uploader } from "../../client/upload.ts";
import { type Archive, readBackupId } from "../../schemas/api/backups.ts";
import type { SourcedResource } from "../../schemas/formats/index.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import type { Context } from "../context.ts";
import { CliError, type ExitCode } from "../errors.ts";
import { describeUpload, resolveLocalFiles } from "../files/prepare.ts";
import { loadSpecs } from "../files/specs.ts";
import { report } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";
import { type ApplyOptions, announceUpload, consentToApply } from "./apply.ts";

interface RestoreOptions extends ApplyOptions {
  file?: string[];
  from?: string;
}

export async function restore(context: Context, name: string | undefined, options: RestoreOptions): Promise<ExitCode> {
  const specs = options.file ? await loadSpecs(context, options.file) : [];
  if (specs.length + (name === undefined ? 0 : 1) !== 1) {
    throw new CliError("InvalidArguments", "Say which one cluster to restore.", "Name it, or give its file with -f.");
  }
  return await withService(context, (connected) => restoreOne(connected, name, specs, options), { announce: true });
}

async function restoreOne(
  connected: Connected,
  name: string | undefined,
  specs: SourcedResource[],
  options: RestoreOptions,
): Promise<ExitCode> {
  const { api, terminal } = connected;
  const [given] = await resolveLocalFiles(connected, specs, options);
  const ref = given ? refOf(given.resource) : await resolveRef(api, name ?? "");
  const { from, uploads } = await archiveOf(api, ref, options.from);
  const change: Change = {
    ref,
    ...(given && { locate: given.locate }),
    async send(intent, reporter) {
      const files = intent === "preview" ? [] : [...(given?.uploads ?? []), ...uploads];
      await new Uploader(api).ensure(files, (upload) => announceUpload(reporter, upload));
      return await api.backups.restore(ref, intent, { from, resource: given?.resource });
    },
  };
  return report(terminal, await makeChanges(connected, [change], consentToApply(terminal, options), options));
}

async function archiveOf(api: Api, ref: Ref, named: string | undefined): Promise<{ from: Archive; uploads: Upload[] }> {
  if (named !== undefined && readBackupId(named) === undefined) {
    const upload = await describeUpload(named);
    return { from: { upload: upload.sha256 }, uploads: [upload] };
  }
  const from = named ?? (await api.backups.list(ref))[0]?.id;
  if (from) return { from, uploads: [] };
  throw new CliError("NoBackup", `${formatRef(ref)} has no backups.`, "Name an archive of your own with --from FILE.");
}
