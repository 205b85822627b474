import { restore } from "../../client/apply.ts";
import type { ChangeOptions } from "../../client/changes.ts";
import type { KeyOptions } from "../../client/files/logins.ts";
import { describeUpload, prepareResources } from "../../client/files/prepare.ts";
import { type ReasonOptions, withReason } from "../../client/reason.ts";
import { resolveRef } from "../../client/refs.ts";
import { readBackupId } from "../../schemas/api/backups.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import type { CommandSpec } from "../command.ts";
import { invalidArguments } from "../errors.ts";
import { loadSpecs } from "../files/specs.ts";
import { ALLOW_DESTRUCTIVE, FILES, KEY_OPTIONS, NO_WAIT, OUTPUT, YES } from "../options.ts";
import { MESSAGE } from "../reason.ts";
import { report } from "../report.ts";
import { connect } from "../service/connect.ts";

interface RestoreFlags extends ChangeOptions, KeyOptions, ReasonOptions {
  from?: string;
}

export const restoreCommand: CommandSpec = {
  usage: "restore [resource]",
  description: "wipe a k0s cluster's hosts, and build it anew from a backup",
  options: [
    {
      flags: "--from <id or file>",
      description: "a backup, or an archive that k0s or k0sctl wrote (default: the newest backup)",
    },
    FILES,
    MESSAGE,
    YES,
    ALLOW_DESTRUCTIVE,
    ...KEY_OPTIONS,
    NO_WAIT,
    OUTPUT,
  ],
  examples: [
    ["From the newest backup", "slipway restore k0s/lab"],
    ["Onto other hosts, from an archive of k0sctl's", "slipway restore -f k0sctl.yaml --from k0s_backup.tar.gz"],
  ],
  async run(context, name: string | undefined, flags: RestoreFlags) {
    const specs = flags.file ? await loadSpecs(context, flags.file) : [];
    if (specs.length + (name === undefined ? 0 : 1) !== 1) {
      throw invalidArguments("Say which one cluster to restore.", "Name it, or give its file with -f.");
    }
    const connected = await withReason(await connect(context, { announce: true }), flags);
    const [replacement] = await prepareResources(connected, specs, flags);
    const ref = replacement ? refOf(replacement.resource) : await resolveRef(connected.api, name ?? "");
    const from = flags.from === undefined || readBackupId(flags.from) ? flags.from : await describeUpload(flags.from);
    return report(context.terminal, await restore(connected, ref, { ...flags, from, replacement }));
  },
};
