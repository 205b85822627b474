import * as z from "zod";
import { matching, uploadRefSchema } from "../kinds/fields.ts";
import { closed } from "../values/check.ts";

const BACKUP_ORIGINS = ["manual", "scheduled"] as const;

const BACKUP_ID = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})Z-(v[\w.-]{1,40})-(manual|scheduled)$/;

export const backupIdSchema = matching(BACKUP_ID, "is not a backup's ID", "List them with: slipway backup list REF");

export const backupSchema = z.object({
  id: z.string(),
  takenAt: z.string(),
  /** Of the software that wrote it. */
  version: z.string(),
  origin: z.enum(BACKUP_ORIGINS),
  size: z.number(),
});
export type Backup = z.infer<typeof backupSchema>;

export const backupLinkSchema = z.object({
  /** Presigned for five minutes. An embedded service gives a `file:` URL. */
  url: z.string(),
  size: z.number(),
});
export type BackupLink = z.infer<typeof backupLinkSchema>;

/** An ID says all that is known of a backup, so that the archive alone is enough, and IDs sort by time. */
export function backupId({ takenAt, version, origin }: Omit<Backup, "id" | "size">): string {
  return [takenAt.replace(/[-:]/g, ""), version.replace(/\+.*/, ""), origin].join("-");
}

/** Undefined for anything else that has been put beside the backups. */
export function readBackupId(id: string): Omit<Backup, "size"> | undefined {
  const [, year, month, day, hour, minute, second, version, origin] = BACKUP_ID.exec(id) ?? [];
  if (version === undefined) return undefined;
  const takenAt = `${year}-${month}-${day}T${hour}:${minute}:${second}Z`;
  return { id, takenAt, version, origin: origin === "manual" ? origin : "scheduled" };
}

/** One of the resource's backups, or an archive from elsewhere that has been uploaded. */
export const archiveSchema = z.union([backupIdSchema, uploadRefSchema]);
export type Archive = z.infer<typeof archiveSchema>;

export const restoreRequestSchema = closed({
  from: archiveSchema,
  /** The resource as it is to be afterwards. Without one it is the stored one. */
  resource: z.looseObject({}).optional(),
});
