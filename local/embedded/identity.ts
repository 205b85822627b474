import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { randomId } from "../../lambdas/engine/ids.ts";
import type { Pause } from "../../lambdas/engine/records.ts";
import { decodeVersioned, encodeVersioned } from "../../lambdas/engine/store/documents.ts";
import { parseJson } from "../../schemas/values/json.ts";
import { PRIVATE_FOLDER, readIfPresent, unlessMissing, writeWhole } from "./adapters/files.ts";

// A folder notes the inode and birth time of an empty folder inside it, which a rename or a reboot keeps, and a copy
// does not. That anchor is replaced now and then, so that a backup which is put back over the original shows too.

interface Identity {
  anchor: string;
  stamp: string | undefined;
}

const anchorsIn = (home: string): string => join(home, "identity");
const noteIn = (home: string): string => join(home, "identity.json");

export function pauseOfCopy(since: number): Pause {
  const reason =
    "This folder is a copy, or was restored, so repairs from its specs could undo newer changes. Stop any other " +
    "service of these clusters, apply your present files, and then run: slipway resume --all";
  return { by: "Slipway", since, reason };
}

/** A folder without the note is new, or from a release that made none. */
export async function isCopy(home: string): Promise<boolean> {
  const text = await readIfPresent(noteIn(home));
  if (text === undefined) return false;
  if (parseJson(text) === undefined) return true;
  const { anchor, stamp } = decodeVersioned<Identity>(text);
  return stamp !== (await stampOf(home, anchor));
}

/** Two at once would remove each other's anchors. */
const inTurn = pLimit(1);

export function renewIdentity(home: string): Promise<void> {
  return inTurn(replaceAnchor, home);
}

async function replaceAnchor(home: string): Promise<void> {
  const anchor = randomId();
  await mkdir(join(anchorsIn(home), anchor), PRIVATE_FOLDER);
  await writeWhole(noteIn(home), encodeVersioned({ anchor, stamp: await stampOf(home, anchor) } satisfies Identity));
  for (const old of await readdir(anchorsIn(home))) {
    if (old !== anchor) await rm(join(anchorsIn(home), old), { recursive: true, force: true });
  }
}

async function stampOf(home: string, anchor: string): Promise<string | undefined> {
  const stats = await unlessMissing(stat(join(anchorsIn(home), anchor), { bigint: true }));
  return stats && `${stats.ino} ${stats.birthtimeNs}`;
}
