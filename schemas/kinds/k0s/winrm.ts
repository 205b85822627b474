import type * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, rule } from "../../values/check.ts";
import { isRecord } from "../../values/path.ts";
import { flag, matching, secretSchema } from "../fields.ts";
import { address, HOST_NAME, MOST_BASTIONS, onlyOneOf, path, port, sshSchema } from "./ssh.ts";

const HTTP_PORT = 5985;
const HTTPS_PORT = 5986;

/** The fields that hold PEM text. Each has a twin, such as `caCertPath`, that names a file in its place. */
export const PEM_FIELDS = ["caCert", "cert", "key"] as const;

export const winRmSchema = closed({
  address: address.describe("A host name or an IP address. With the port, it is the host's identity."),
  port: port.optional().describe("The listener's port. Default: 5985, or 5986 with useHTTPS."),
  // Unlike a Unix name, it may have spaces. A colon would end it early in basic sign-in.
  user: matching(/^[^:\p{Cc}]+$/u, "is not a user name", "Use NAME, DOMAIN\\NAME or NAME@DOMAIN.")
    .default("Administrator")
    .describe("Who signs in: an administrator, as NAME, DOMAIN\\NAME or NAME@DOMAIN."),
  password: secretSchema.optional().describe("The user's password, or { secretRef: NAME }."),
  useHTTPS: flag.describe("Connects with TLS. Port 5986 implies it."),
  insecure: flag.describe("Accepts any certificate, so that anyone on the way can pose as the host."),
  useNTLM: flag.describe("Signs in with NTLM in place of basic. Over plain HTTP it also encrypts the messages."),
  caCert: secretSchema.optional().describe("The CA of the host's certificate as PEM text, or { secretRef: NAME }."),
  caCertPath: path.describe("A file on your machine with the CA of the host's certificate."),
  cert: secretSchema.optional().describe("A client certificate to sign in with as PEM text, or { secretRef: NAME }."),
  certPath: path.describe("A file on your machine with a client certificate to sign in with."),
  key: secretSchema.optional().describe("The private key itself, or { secretRef: NAME }."),
  keyPath: path.describe("A private key on your machine, which apply sends to the service."),
  tlsServerName: matching(HOST_NAME, "is not a host name", "Give a name that the host's certificate has.")
    .optional()
    .describe("The name in the host's certificate, where that is not the address."),
  bastion: sshSchema(MOST_BASTIONS - 1)
    .optional()
    .describe("The host to go through, which may have a bastion of its own."),
}).check(rule(checkWinRm));
export type WinRmSpec = z.infer<typeof winRmSchema>;

/** The port and the scheme each follow from the other. Also reads a block that is wrong in other ways. */
export function listenerOf(winRM: { port?: unknown; useHTTPS?: unknown }): { port: number; useHTTPS: boolean } {
  const useHTTPS = winRM.useHTTPS === true || winRM.port === HTTPS_PORT;
  const usual = useHTTPS ? HTTPS_PORT : HTTP_PORT;
  return { port: typeof winRM.port === "number" ? winRM.port : usual, useHTTPS };
}

function checkWinRm(winRM: unknown): FieldProblem[] {
  if (!isRecord(winRM)) return [];
  const given = (field: string): string[] => [field, `${field}Path`].filter((name) => winRM[name] !== undefined);
  const problems = PEM_FIELDS.flatMap((field) => onlyOneOf(given(field)));
  const refuse = (field: string, message: string, remedy: string): void => {
    problems.push({ path: [field], message, remedy });
  };

  const [[cert], [key]] = [given("cert"), given("key")];
  if (cert && !key) refuse(cert, "needs its private key", "Add keyPath or key.");
  if (key && !cert) refuse(key, "needs its certificate", "Add certPath or cert.");
  if (!cert && !key && winRM.password === undefined)
    refuse("password", "is required", "Give it, or { secretRef: NAME }, or sign in with certPath and keyPath.");
  // These fields suggest that the author expects TLS, so plain HTTP with them is refused.
  for (const field of listenerOf(winRM).useHTTPS ? [] : ["caCert", "cert", "tlsServerName"].flatMap(given))
    refuse(field, "applies only to HTTPS", "Set useHTTPS: true, or remove it.");
  return problems;
}

/** What a connection leaves unprotected, or passes over. Each follows the name of the host. */
export function winRmWarnings(winRM: WinRmSpec): string[] {
  const { password, useNTLM, insecure, caCert, cert, tlsServerName } = winRM;
  const { useHTTPS } = listenerOf(winRM);
  const cases: [applies: unknown, warning: string][] = [
    [
      !useHTTPS && !useNTLM,
      "basic sign-in over plain HTTP shows the password and the join token to the network. Set useHTTPS or useNTLM.",
    ],
    [useHTTPS && insecure, "insecure lets anyone on the way pose as the host. Give caCertPath in its place."],
    [insecure && (caCert || tlsServerName), "with insecure, the certificate is checked against no CA and no name."],
    [cert && (password || useNTLM), "the client certificate takes precedence over password and useNTLM."],
  ];
  return cases.filter(([applies]) => applies).map(([, warning]) => warning);
}
