import { createHash } from "node:crypto";
import * as z from "zod";
import { ok, type SimulatedReply } from "../../reply.ts";
import { unprocessable } from "../errors.ts";
import { parse } from "../requests.ts";
import { type DoCall, type DoRoute, found, listed, paged, route } from "../routes/route.ts";
import type { KeyRecord } from "./state.ts";

const KEYS = "/v2/account/keys";

export const keyRoutes: DoRoute[] = [
  route("GET", KEYS, ["ssh_key:read"], (call) => paged(call, "ssh_keys", listed(call, call.team.keys), describeKey)),
  route("POST", KEYS, ["ssh_key:create"], createKey),
  route("GET", `${KEYS}/:id`, ["ssh_key:read"], (call) => ok({ ssh_key: describeKey(findKey(call)) })),
  route("DELETE", `${KEYS}/:id`, ["ssh_key:delete"], (call) => {
    call.team.keys.splice(call.team.keys.indexOf(findKey(call)), 1);
    return { status: 204 };
  }),
];

const keyCreate = z.object({
  name: z.string().min(1),
  public_key: z.string().regex(/^(ssh|ecdsa)-\S+ [A-Za-z0-9+/]+=*(\s|$)/, "is not a public key"),
});

function createKey({ team, state, body, now }: DoCall): SimulatedReply {
  const { name, public_key: publicKey } = parse(keyCreate, body);
  const digest = createHash("md5").update(publicKey.split(" ")[1] ?? "", "base64");
  const fingerprint = digest.digest("hex").replace(/..(?!$)/g, "$&:");
  if (team.keys.some((key) => key.fingerprint === fingerprint))
    throw unprocessable("SSH Key is already in use on your account");
  const key = { id: ++state.lastDropletId, name, publicKey, fingerprint, createdAt: now };
  team.keys.push(key);
  return { status: 201, body: { ssh_key: describeKey(key) } };
}

function findKey(call: DoCall): KeyRecord {
  const byFingerprint = call.team.keys.find(({ fingerprint }) => fingerprint === call.params.id);
  return found(call, call.team.keys, byFingerprint?.id.toString());
}

function describeKey({ id, name, publicKey, fingerprint }: KeyRecord): object {
  return { id, name, public_key: publicKey, fingerprint };
}
