import { listHeldWork } from "../../engine/recovery/held-work.ts";
import { viewOperation } from "../../engine/requests/views.ts";
import {
  deleteBackup,
  downloadBackup,
  listBackups,
  requestBackup,
  submitRestore,
} from "../../providers/k0s/service/backups.ts";
import { retireServiceKey, rotateServiceKey, serviceKey } from "../../providers/k0s/service/service-key.ts";
import { acceptHostKey } from "../../providers/k0s/service/ssh-access.ts";
import type { Handlers } from "../request.ts";
import { accepted, parseResource, toSubmission } from "../submissions.ts";

/** Backups, recovery and SSH keys. No route gives out an SSH private key. */
export const k0sHandlers = {
  createBackup: async (context, ref) => accepted(context, (await requestBackup(context.ports, ref, context.caller)).id),

  async restoreBackup(context, { body, dryRun, ...ref }) {
    const resource = body.resource && parseResource(Buffer.from(JSON.stringify(body.resource)), ref);
    const submission = toSubmission(context, { ...ref, dryRun });
    return accepted(context, (await submitRestore(context.ports, ref, { from: body.from, resource }, submission)).id);
  },

  listBackups: async ({ ports }, ref) => ({ items: await listBackups(ports, ref) }),
  deleteBackup: ({ ports, caller }, { id, ...ref }) => deleteBackup(ports, ref, id, caller),
  downloadBackup: ({ ports, caller }, { id, ...ref }) => downloadBackup(ports, ref, id, caller),
  listHeldWork: ({ ports }, { cursor }) => listHeldWork(ports, cursor),

  getServiceKey: ({ ports }) => serviceKey(ports),

  async rotateServiceKey({ ports, caller }) {
    const { trials, ...keys } = await rotateServiceKey(ports, caller);
    return { ...keys, trials: await Promise.all(trials.map((id) => viewOperation(ports, id))) };
  },

  retireServiceKey: ({ ports, caller }, { body }) => retireServiceKey(ports, body.trials, caller),
  acceptHostKey: ({ ports, caller }, { body }) => acceptHostKey(ports, body, caller),
} satisfies Partial<Handlers>;
