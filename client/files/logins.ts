import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Problem } from "../../schemas/api/problem.ts";
import type { SourcedResource } from "../../schemas/formats/index.ts";
import type { K0sSpec } from "../../schemas/kinds/k0s/cluster.ts";
import type { ConnectionSpec } from "../../schemas/kinds/k0s/connection.ts";
import type { SshSpec } from "../../schemas/kinds/k0s/ssh.ts";
import { PEM_FIELDS, type WinRmSpec } from "../../schemas/kinds/k0s/winrm.ts";
import type { Path } from "../../schemas/values/path.ts";
import { ClientError } from "../errors.ts";
import type { Connection } from "../service/connection.ts";
import { Keyring } from "./keyring.ts";
import { expandHome, memoize, noteUnusable, readCertificates } from "./reading.ts";
import { resolveRoute, SshConfig, toHop } from "./ssh-config.ts";

export interface KeyOptions {
  serviceKey?: boolean;
  sendKey?: boolean;
}

type Locate = SourcedResource["locate"];

/** Turns each host's connection into a plain `ssh` or `winRM` with its keys, which needs nothing more of this machine. */
export class Logins {
  readonly problems: Problem[] = [];
  private readonly isOnThisMachine: boolean;
  private readonly keyring: Keyring;
  private readonly certificates = memoize(readCertificates);
  private readonly config = memoize(async (path: string | undefined) => {
    const config = new SshConfig(path);
    const note = `${path ?? "~/.ssh/config"} has a "Match exec" block, which is passed over: Slipway runs no command.`;
    if (config.hasMatchExec) this.client.keyOwner.warn(note);
    return config;
  });

  constructor(
    private readonly client: Connection,
    private readonly options: KeyOptions,
  ) {
    const { api, service, keyOwner, env } = client;
    this.isOnThisMachine = service.mode !== "aws" && api.isLocal;
    this.keyring = new Keyring(keyOwner, this.isOnThisMachine, this.isOnThisMachine && Boolean(env.SSH_AUTH_SOCK));
  }

  async resolve({ resource, locate }: SourcedResource): Promise<SourcedResource> {
    if (resource.kind !== "K0sCluster") return { resource, locate };
    const spec = resource.spec as K0sSpec;
    const hosts: K0sSpec["hosts"] = [];
    for (const [index, host] of spec.hosts.entries()) {
      const field = ["spec", "hosts", index, host.openSSH ? "openSSH" : "ssh"];
      const ssh = await this.resolveSsh(host, locate, field);
      const winRM = host.winRM && (await this.resolveWinRm(host.winRM, locate, ["spec", "hosts", index, "winRM"]));
      hosts.push({ ...host, ...(ssh && { openSSH: undefined, ssh }), ...(winRM && { winRM }) });
    }
    return { resource: { ...resource, spec: { ...spec, hosts } }, locate };
  }

  /** Asks before a private key leaves this machine. `--yes` does not count: it agrees only to a plan. */
  async requireConsent(): Promise<void> {
    const { keyOwner, place } = this.client;
    const paths = this.isOnThisMachine ? [] : [...this.keyring.used];
    if (paths.length > 0 && !this.options.sendKey) {
      const what = `the private key ${paths.join(" and ")} to the secret store of ${place}`;
      if (!keyOwner.requireYes) {
        const remedy = this.keyring.usedForSsh
          ? 'Use the service\'s own key with --service-key (see "slipway ssh-key"), or agree with --send-key.'
          : "Agree with --send-key, or set key to { secretRef: NAME }.";
        throw new ClientError("ConsentNeeded", `This would send ${what}.`, remedy);
      }
      const otherWay = this.keyring.usedForSsh ? " --service-key would avoid that." : "";
      await keyOwner.requireYes(`Send ${what}?${otherWay}`);
    }
    for (const path of paths) keyOwner.warn(`Sending the private key ${path} to the secret store of ${place}.`);
  }

  private async resolveSsh(host: ConnectionSpec, locate: Locate, field: Path): Promise<SshSpec | undefined> {
    const route = await noteUnusable(this.problems, locate(field), this.route(host, locate, field));
    return route && (await this.withKeys(route, locate, field));
  }

  private async resolveWinRm(winRM: WinRmSpec, locate: Locate, field: Path): Promise<WinRmSpec> {
    const resolved = {
      ...winRM,
      bastion: await this.resolveSsh({ ssh: winRM.bastion }, locate, [...field, "bastion"]),
    };
    for (const name of PEM_FIELDS) {
      const pathField = `${name}Path` as const;
      const given = winRM[pathField];
      if (given === undefined) continue;
      const path = findFile(given, locate(field).file);
      const reading = name === "key" ? this.keyring.forTls(path) : this.certificates(path);
      resolved[name] = await noteUnusable(this.problems, locate([...field, pathField]), reading);
      resolved[pathField] = undefined;
    }
    return resolved;
  }

  private async route({ ssh, openSSH }: ConnectionSpec, locate: Locate, field: Path): Promise<SshSpec | undefined> {
    if (!openSSH) return ssh && resolveRoute(toHop(ssh), await this.config(undefined));
    const { configPath, disableMultiplexing: _, ...hop } = openSSH;
    return resolveRoute(hop, await this.config(configPath && findFile(configPath, locate(field).file)));
  }

  private async withKeys(hop: SshSpec, locate: Locate, field: Path): Promise<SshSpec> {
    const { address, port, user, hostKey } = hop;
    const bastion = hop.bastion && (await this.withKeys(hop.bastion, locate, [...field, "bastion"]));
    if (this.options.serviceKey) return { address, port, user, hostKey, bastion, serviceKey: true };
    const keys = await noteUnusable(this.problems, locate([...field, "keyPath"]), this.keysOf(hop, locate(field).file));
    return { ...hop, ...keys, keyPath: undefined, bastion };
  }

  private async keysOf(hop: SshSpec, specFile: string | undefined): Promise<Partial<SshSpec>> {
    if (hop.keyPath !== undefined) return await this.keyring.named(findFile(hop.keyPath, specFile), hop.passphrase);
    return hop.key || hop.serviceKey || hop.agent ? {} : await this.keyring.usual(hop.passphrase);
  }
}

/** k0sctl looks for a key in the working directory, although it looks for uploads beside the file. */
function findFile(path: string, specFile: string | undefined): string {
  const here = resolve(expandHome(path));
  return existsSync(here) ? here : resolve(dirname(specFile ?? "."), expandHome(path));
}
