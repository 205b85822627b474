import { createPrivateKey, X509Certificate } from "node:crypto";
import { createSecureContext, type SecureContext } from "node:tls";
import { messageOf } from "../../engine/errors.ts";
import type { ObserveContext } from "../../engine/provider.ts";
import type { Connection } from "../ssh/connection.ts";
import type { Login, WinRmLogin } from "../ssh/login.ts";
import { certificateUnusable } from "./errors.ts";

export type SignIn = { method: "certificate" } | { method: "basic" | "NTLM"; password: string };

/** A WinRM listener, and all that it takes to get in there. */
export interface Endpoint {
  /** How the host is named to people. */
  id: string;
  address: string;
  port: number;
  user: string;
  signIn: SignIn;
  tls: { context: SecureContext; serverName: string; insecure: boolean } | undefined;
  /** The bastion that it is behind. */
  via: Connection | undefined;
}

export async function endpointOf(
  { reveal }: ObserveContext,
  id: string,
  { address, port, user }: Login,
  winRM: WinRmLogin,
  via: Connection | undefined,
): Promise<Endpoint> {
  const [password = "", ca, cert, key] = await Promise.all(
    [winRM.password, winRM.caCert, winRM.cert, winRM.key].map((secret) => secret && reveal(secret)),
  );
  const signIn: SignIn = cert ? { method: "certificate" } : { method: winRM.useNTLM ? "NTLM" : "basic", password };
  const { useHTTPS, tlsServerName: serverName = address, insecure = false } = winRM;
  const tls = useHTTPS ? { context: secureContextOf(id, ca, cert, key), serverName, insecure } : undefined;
  return { id, address, port, user, signIn, tls, via };
}

function secureContextOf(id: string, ca?: string, cert?: string, key?: string): SecureContext {
  const reading = <T>(field: string, read: () => T): T => {
    try {
      return read();
    } catch (error) {
      throw certificateUnusable(id, field, messageOf(error));
    }
  };
  // Node passes over a CA that it cannot read, and a key of another type than the certificate's.
  if (ca) reading("caCert", () => new X509Certificate(ca));
  if (!cert || !key) return createSecureContext({ ca });
  const certificate = reading("cert", () => new X509Certificate(cert));
  if (!reading("key", () => certificate.checkPrivateKey(createPrivateKey(key))))
    throw certificateUnusable(id, "key", "it does not belong to the certificate");
  // Windows asks for a client's certificate after the handshake, which Node can answer only up to TLS 1.2.
  return reading("cert", () => createSecureContext({ ca, cert, key, maxVersion: "TLSv1.2" }));
}
