/** Of a host, only what Slipway wrote is recorded. The cluster under it is built anew, with the present stand-in. */
import { createHash } from "node:crypto";
import { type Fleet, type LoopbackHost, type Role, standInBinary } from "../../support/hosts/index.ts";

export interface RecordedHost {
  /** The versions, by path. */
  binaries: Record<string, string>;
  isCordoned: boolean;
  files: Record<string, { mode: string; text: string }>;
}

const BINARY = "/usr/local/bin/k0s";
/** The CA's certificate is k0s's, but the store names it by its digest. */
const RECORDED = /^\/etc\/(k0s\/(?!containerd)|systemd\/system\/k0s)|\/pki\/ca\.crt$/;
/** `installByHand` writes these itself. */
const OWN_FLAGS = /^--(data-dir|config|token-file|enable-worker|kubelet-extra-args)=/;

export async function recordHost(host: LoopbackHost, fleet: Fleet): Promise<RecordedHost> {
  const binaries: RecordedHost["binaries"] = {};
  for (const path of [BINARY, `${BINARY}.slipway-next`])
    if (host.exists(path)) binaries[path] = (await run(host, `${path} version`)).trim();

  const variables = await variablesOf(host, binaries);
  const files = Object.entries(host.snapshot().files)
    .filter(([path]) => RECORDED.test(path))
    .map(([path, { mode }]) => {
      const text = variables.reduce((text, [name, value]) => text.replaceAll(value, name), host.read(path));
      return [path, { mode: mode.toString(8), text }];
    });
  const isCordoned = fleet.clusters()[0]!.nodes.some((node) => node.name === host.hostname && node.unschedulable);
  return { binaries, isCordoned, files: Object.fromEntries(files) };
}

export async function rebuildHosts(fleet: Fleet, recorded: RecordedHost[]): Promise<void> {
  const services = recorded.map(serviceOf);
  const version = recorded.map(({ binaries }) => binaries[BINARY]!).sort()[0];
  const flags = Object.fromEntries(services.map(({ role, flags }) => [role, flags]));
  await fleet.installByHand(
    services.map(({ role }) => role),
    { version, flags },
  );

  for (const [index, { binaries, isCordoned, files }] of recorded.entries()) {
    const host = fleet.hosts[index]!;
    const variables = await variablesOf(host, binaries);
    await run(host, "rm -f /etc/k0s/k0stoken");
    for (const [path, version] of Object.entries(binaries)) host.write(path, standInBinary(version), 0o755);
    for (const [path, { mode, text }] of Object.entries(files)) {
      const content = variables.reduce((text, [name, value]) => text.replaceAll(name, value), text);
      host.write(path, content, Number.parseInt(mode, 8));
    }
    await run(host, `systemctl daemon-reload && systemctl restart ${services[index]!.name}`);
    if (isCordoned) await run(fleet.hosts[0]!, `k0s kubectl cordon ${host.hostname}`);
  }
}

function serviceOf({ files }: RecordedHost) {
  const [, { text }] = Object.entries(files).find(([path]) => path.endsWith(".service"))!;
  const [, kind, ...flags] = /^ExecStart=(.*)$/m.exec(text)![1]!.split(" ");
  const role = (flags.includes("--enable-worker=true") ? "controller+worker" : kind) as Role;
  return { name: `k0s${kind}`, role, flags: flags.filter((flag) => !OWN_FLAGS.test(flag)) };
}

/** What cannot be the same in another run, and the names that stand for it in a recording. */
async function variablesOf(host: LoopbackHost, binaries: RecordedHost["binaries"]) {
  // Encoded, or the host would hide it.
  const root = atob(await run(host, 'printf %s "$HOST_ROOT" | base64'));
  const digestOf = (version: string) => createHash("sha256").update(standInBinary(version)).digest("hex");
  const digests = Object.values(binaries).map((version) => [`<digest of ${version}>`, digestOf(version)]);
  return [["<root>", root], ...digests] as [name: string, value: string][];
}

async function run(host: LoopbackHost, script: string): Promise<string> {
  const { code, stdout, stderr } = await host.run(script);
  if (code !== 0) throw new Error(`"${script}" failed on ${host.hostname}: ${stderr}`);
  return stdout;
}
