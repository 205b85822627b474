import * as z from "zod";
import { type SecretRef, secretRefSchema } from "../../../schemas/kinds/fields.ts";
import { type ConnectionSpec, hostId, isLocalhost } from "../../../schemas/kinds/k0s/connection.ts";
import type { SshSpec } from "../../../schemas/kinds/k0s/ssh.ts";
import { listenerOf } from "../../../schemas/kinds/k0s/winrm.ts";
import type { SlipwayError } from "../../engine/errors.ts";
import type { LocalMachine } from "../../engine/ports.ts";
import type { ObserveContext } from "../../engine/provider.ts";

const winRmLoginSchema = z.object({
  useHTTPS: z.boolean(),
  insecure: z.boolean().optional(),
  useNTLM: z.boolean().optional(),
  tlsServerName: z.string().optional(),
  password: secretRefSchema.optional(),
  caCert: secretRefSchema.optional(),
  cert: secretRefSchema.optional(),
  key: secretRefSchema.optional(),
});
export type WinRmLogin = z.infer<typeof winRmLoginSchema>;

/** Enough to reach a host when no spec names it any more. It is kept in the memo. */
export interface Login {
  address: string;
  port: number;
  user: string;
  key?: SecretRef | undefined;
  passphrase?: SecretRef | undefined;
  serviceKey?: boolean | undefined;
  clusterKey?: string | undefined;
  agent?: boolean | undefined;
  /** "type base64". Without one, any key is accepted and reported. */
  hostKey?: string | undefined;
  bastion?: Login | undefined;
  /** The embedded service's own machine, which takes no SSH. */
  local?: boolean | undefined;
  /** The host is Windows, and takes WinRM in place of SSH. */
  winRM?: WinRmLogin | undefined;
}

export const loginSchema: z.ZodType<Login> = z.object({
  address: z.string(),
  port: z.number(),
  user: z.string(),
  key: secretRefSchema.optional(),
  passphrase: secretRefSchema.optional(),
  serviceKey: z.boolean().optional(),
  clusterKey: z.string().optional(),
  agent: z.boolean().optional(),
  hostKey: z.string().optional(),
  bastion: z.lazy(() => loginSchema).optional(),
  local: z.boolean().optional(),
  winRM: winRmLoginSchema.optional(),
});

export interface Reachable {
  id: string;
  ssh: Login;
}

/** The spec's way to a host, with the host keys that `known` has pinned where the spec gives none. */
export function loginOf(host: ConnectionSpec, known: Login | undefined): Login {
  if (isLocalhost(host)) return { address: "127.0.0.1", port: 22, user: "the service's user", local: true };
  const knownBastions = loginChain(known).slice(1);
  // By the configured address, so that a bastion keeps its key when another is put before or behind it.
  const toBastion = (bastion: SshSpec | undefined): Login | undefined =>
    bastion &&
    toLogin(
      bastion,
      knownBastions.find((hop) => hostId(hop) === hostId(bastion)),
    );
  const toLogin = ({ address, port, user, bastion, ...ssh }: SshSpec, pinned: Login | undefined): Login => ({
    address,
    port,
    user,
    key: secretRefSchema.optional().parse(ssh.key),
    passphrase: secretRefSchema.optional().parse(ssh.passphrase),
    serviceKey: ssh.serviceKey,
    clusterKey: ssh.clusterKey,
    agent: ssh.agent,
    hostKey: ssh.hostKey?.split(" ", 2).join(" ") ?? pinned?.hostKey,
    bastion: toBastion(bastion),
  });
  if (host.ssh) return toLogin(host.ssh, known);
  if (host.winRM === undefined) throw new Error("A host's connection was not resolved.");
  const { address, user, bastion } = host.winRM;
  const { port, useHTTPS } = listenerOf(host.winRM);
  const winRM = winRmLoginSchema.parse({ ...host.winRM, useHTTPS });
  return { address, port, user, bastion: toBastion(bastion), winRM };
}

/** A login, then its bastion's, and so on outwards. */
export function loginChain(login: Login | undefined): Login[] {
  return login ? [login, ...loginChain(login.bastion)] : [];
}

/** What the service supplies for a login, apart from the secrets that a spec names. */
export interface SshAccess {
  /** Only an embedded service has one to offer. */
  machine: LocalMachine | undefined;
  /** The private halves of the service's key: two during a rotation. */
  serviceKeys(): Promise<string[]>;
  /** The private half of the key that Slipway has made for a cluster's machines. */
  clusterKey(id: string): Promise<string>;
  /** Called when a login with the service's key fails. */
  serviceKeyFailed(error: SlipwayError): void;
  /** The fingerprint that someone has accepted in place of the pinned one, or else that. */
  currentHostKey(host: string, pinned: string): Promise<string>;
}

export interface SshContext extends ObserveContext {
  ssh: SshAccess;
}
