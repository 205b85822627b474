import { isIP } from "node:net";
import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed } from "../../values/check.ts";
import { isRecord, type Path, valueAt } from "../../values/path.ts";
import type { LocalFile } from "../definition.ts";
import { MOST_BASTIONS, onlyOneOf, openSshSchema, type SshSpec, sshSchema } from "./ssh.ts";
import { listenerOf, PEM_FIELDS, type WinRmSpec, winRmSchema } from "./winrm.ts";

const LOCALHOST = "localhost";

/** A host's fields that say how it is reached. It has exactly one of them. */
export const connectionShape = {
  ssh: sshSchema(MOST_BASTIONS).optional().describe("How the service logs in to the host."),
  openSSH: openSshSchema.optional().describe("Like ssh, but filled in from your SSH config when you apply."),
  winRM: winRmSchema.optional().describe("How the service signs in to a Windows worker, in place of ssh."),
  localhost: z
    .union([z.boolean(), closed({ enabled: z.boolean().default(false).describe("Makes this host that machine.") })])
    .optional()
    .describe("The machine of an embedded service itself."),
};
export type ConnectionSpec = z.infer<z.ZodObject<typeof connectionShape>>;

export function isLocalhost(host: unknown): boolean {
  return valueAt(host, ["localhost"]) === true || valueAt(host, ["localhost", "enabled"]) === true;
}

/** How a host is named in plans, progress and errors. It is also its identity within a cluster. */
export function hostId({ address, port }: { address: string; port: number }): string {
  const name = address.toLowerCase();
  if (port === 22) return name;
  return isIP(name) === 6 ? `[${name}]:${port}` : `${name}:${port}`;
}

/** Also reads a host that is wrong in other ways. */
export function idOf(host: ConnectionSpec): string;
export function idOf(host: unknown): string | undefined;
export function idOf(host: unknown): string | undefined {
  if (isLocalhost(host)) return LOCALHOST;
  const machine = valueAt(host, ["machine"]);
  if (typeof machine === "string") return machine;
  const winRM = valueAt(host, ["winRM"]);
  const other = isRecord(winRM) ? { ...winRM, ...listenerOf(winRM) } : undefined;
  const block = valueAt(host, ["ssh"]) ?? valueAt(host, ["openSSH"]) ?? other;
  const [address, port] = [valueAt(block, ["address"]), valueAt(block, ["port"])];
  return typeof address === "string" ? hostId({ address, port: typeof port === "number" ? port : 22 }) : undefined;
}

function connectionsOf(host: unknown): string[] {
  return Object.keys(connectionShape).filter((field) =>
    field === "localhost" ? isLocalhost(host) : valueAt(host, [field]) !== undefined,
  );
}

/** The field of a host that says which machine it is. */
export function addressFieldOf(host: unknown): Path {
  return isLocalhost(host) ? ["localhost"] : [...connectionsOf(host).slice(0, 1), "address"];
}

export function checkConnection(host: unknown): FieldProblem[] {
  if (!isRecord(host)) return [];
  const given = connectionsOf(host);
  if (given.length > 0) return onlyOneOf(given);
  const remedy = "Say how to reach the host: ssh, openSSH, winRM or localhost.";
  return [{ path: ["ssh"], message: "is required", remedy }];
}

/** The SSH logins on the way to a host, from the host outwards. Each `field` starts at the host. */
export function hopsOf({ ssh, winRM }: ConnectionSpec): { hop: SshSpec; field: Path }[] {
  const from = (hop: SshSpec | undefined, field: Path): { hop: SshSpec; field: Path }[] =>
    hop ? [{ hop, field }, ...from(hop.bastion, [...field, "bastion"])] : [];
  return winRM ? from(winRM.bastion, ["winRM", "bastion"]) : from(ssh, ["ssh"]);
}

// In what follows, `at` is the host's path in the spec.

export function connectionSecrets(host: ConnectionSpec, at: Path): Path[] {
  return [
    ...(host.winRM ? ["password", ...PEM_FIELDS] : []).map((name) => [...at, "winRM", name]),
    ...hopsOf(host).flatMap(({ field }) => ["key", "passphrase", "serviceKey"].map((name) => [...at, ...field, name])),
  ];
}

/** Who receives one of those secrets at login. `field` starts at the host. */
export function connectionRecipient(host: ConnectionSpec, field: Path): string | undefined {
  if (field[0] !== "ssh" && field[0] !== "winRM") return undefined;
  const way = [
    ...(host.winRM ? [winRmRecipient(host.winRM)] : []),
    ...hopsOf(host).map(({ hop }) => `${hop.user}@${hostId(hop)} ${hop.hostKey ?? ""}`),
  ];
  // Behind another bastion, the same address is another machine.
  return way.slice(field.length - 2).join(" via ");
}

/** Includes the transport and trust settings, since weakening those could expose the password at the same address. */
function winRmRecipient(winRM: WinRmSpec): string {
  const { user, useNTLM = false, insecure = false, caCert, tlsServerName } = winRM;
  return JSON.stringify([user, idOf({ winRM }), listenerOf(winRM).useHTTPS, useNTLM, insecure, caCert, tlsServerName]);
}

export function connectionFiles(host: ConnectionSpec, at: Path): LocalFile[] {
  if (isLocalhost(host)) return [{ use: "machine", field: [...at, "localhost"] }];
  if (host.openSSH) return [{ use: "ssh-config", field: [...at, "openSSH"] }];
  const pemFiles = PEM_FIELDS.filter((name) => host.winRM?.[`${name}Path`] !== undefined).map(
    (name): LocalFile => ({ use: "pem", field: [...at, "winRM", `${name}Path`] }),
  );
  const sshFiles = hopsOf(host).flatMap(({ hop, field }) => {
    const to = (name: string): Path => [...at, ...field, name];
    const files: LocalFile[] = [];
    if (hop.options) files.push({ use: "ssh-config", field: to("options") });
    if (hop.agent) files.push({ use: "machine", field: to("agent") });
    if (hop.keyPath !== undefined || !(hop.key || hop.serviceKey || hop.agent))
      files.push({ use: "ssh-key", field: to("keyPath"), into: to("key"), path: hop.keyPath });
    return files;
  });
  return [...pemFiles, ...sshFiles];
}
