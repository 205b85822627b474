import { type Script, section, sh } from "../../../vendors/ssh/script.ts";
import type { HostRecord } from "../memo.ts";
import type { HostSession } from "./session.ts";

/** k0s has no command for this, so it goes to etcd's JSON gateway. Where that cannot be asked, it prints nothing. */
function maintenance({ paths }: HostRecord, call: string, body: object): Script {
  const pki = `${paths.data}/pki`;
  return sh`
    ${section("reply")}
    [ -f ${`${pki}/apiserver-etcd-client.crt`} ] || exit 0
    curl -s -m 10 --noproxy '*' --cacert ${`${pki}/etcd/ca.crt`} \
      --cert ${`${pki}/apiserver-etcd-client.crt`} --key ${`${pki}/apiserver-etcd-client.key`} \
      -d ${JSON.stringify(body)} ${`https://127.0.0.1:2379/v3/maintenance/${call}`} || true`;
}

/** A leader that is taken out of etcd drops all writes for a second. A member that does not lead refuses this, harmlessly. */
export async function handOverLeadership({ remote }: HostSession, from: HostRecord, to: HostRecord): Promise<void> {
  const status = await remote.run(to, { purpose: "ask etcd for its ID", script: maintenance(to, "status", {}) });
  const targetID = /"member_id":\s*"(\d+)"/.exec(status.get("reply") ?? "")?.[1];
  if (targetID === undefined) return;
  const script = maintenance(from, "transfer-leadership", { targetID });
  await remote.run(from, { purpose: "hand etcd's leadership over", script });
}
