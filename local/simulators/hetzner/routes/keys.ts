import { createHash } from "node:crypto";
import * as z from "zod";
import { parse, refusal } from "../errors.ts";
import { drop, type Records } from "../state.ts";
import { created, describeStored, find, NO_CONTENT, newRecord, readRoutes, route } from "./route.ts";

const keyBody = z.object({ public_key: z.string().regex(/^(ssh|ecdsa)-\S+ AAAA\S+/, "is not an SSH key") });

const describe = (key: Records["ssh_keys"]) => ({
  ...describeStored(key),
  public_key: key.public_key,
  fingerprint: key.fingerprint,
});

export const keyRoutes = [
  ...readRoutes("ssh_keys", (_world, key) => describe(key)),
  route("POST", "/ssh_keys", (call) => {
    const { public_key } = parse(keyBody, call.body);
    const digest = createHash("md5")
      .update(public_key.split(" ")[1] ?? "", "base64")
      .digest("hex");
    const key = {
      ...newRecord(call, call.project.ssh_keys, call.body),
      public_key,
      fingerprint: digest.replace(/..(?!$)/g, "$&:"),
    };
    if (call.project.ssh_keys.some(({ fingerprint }) => fingerprint === key.fingerprint))
      throw refusal(409, "uniqueness_error", "SSH key with the same fingerprint already exists");
    call.project.ssh_keys.push(key);
    return created({ ssh_key: describe(key) });
  }),
  route("DELETE", "/ssh_keys/:id", (call) => {
    drop(call.project.ssh_keys, find(call, "ssh_keys"));
    return NO_CONTENT;
  }),
];
