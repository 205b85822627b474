import { randomBytes } from "node:crypto";
import type { Endpoint, SignIn } from "./endpoint.ts";
import { SignInRejectedError, unexpectedStatus, weakNtlm } from "./errors.ts";
import type { HttpSocket, Reply } from "./http-socket.ts";
import { channelBindingsOf } from "./ntlm/crypto.ts";
import { authenticate, NEGOTIATE, readChallenge } from "./ntlm/messages.ts";
import { SEALED_TYPE, Sealing } from "./ntlm/sealing.ts";
import { IDENTIFY } from "./soap.ts";

const SOAP = { "Content-Type": "application/soap+xml;charset=UTF-8" };
const NOTHING = Buffer.alloc(0);

/** Each way's name in HTTP, and in the host's settings. */
const WAYS: Record<SignIn["method"], { scheme: string; setting: string }> = {
  basic: { scheme: "Basic", setting: "Basic" },
  NTLM: { scheme: "Negotiate", setting: "Negotiate" },
  certificate: { scheme: "http://schemas.dmtf.org/wbem/wsman/1/wsman/secprofile/https/mutual", setting: "Certificate" },
};

/** Sends an envelope as the user who has signed in. */
export type Post = (envelope: Buffer, signal: AbortSignal) => Promise<Reply>;

export async function signIn(wire: HttpSocket, endpoint: Endpoint, signal: AbortSignal): Promise<Post> {
  const { user, signIn: way } = endpoint;
  if (way.method === "NTLM") return await signInWithNtlm(wire, endpoint, way.password, signal);
  const credentials = way.method === "basic" ? ` ${Buffer.from(`${user}:${way.password}`).toString("base64")}` : "";
  const headers = { ...SOAP, Authorization: WAYS[way.method].scheme + credentials };
  const post: Post = async (envelope, until) => admitted(endpoint, await wire.post(headers, envelope, until));
  // A small request first, since TLS cannot stop for a client's certificate in the middle of a large one.
  const { status } = await post(Buffer.from(IDENTIFY), signal);
  if (status !== 200) throw unexpectedStatus(endpoint.id, status);
  return post;
}

async function signInWithNtlm(
  wire: HttpSocket,
  endpoint: Endpoint,
  password: string,
  signal: AbortSignal,
): Promise<Post> {
  const { id, user, address, tls } = endpoint;
  const present = (token: Buffer): Promise<Reply> =>
    wire.post({ ...SOAP, Authorization: `Negotiate ${token.toString("base64")}` }, NOTHING, signal);

  const first = await present(NEGOTIATE);
  const token = first.offers.map((offer) => /^Negotiate (\S+)$/i.exec(offer)?.[1]).find(Boolean);
  if (token === undefined) throw unexpectedStatus(id, admitted(endpoint, first).status);
  const challenge = readChallenge(Buffer.from(token, "base64"));
  if (challenge === undefined) throw weakNtlm(id);

  const { serverCertificate } = wire;
  const channelBindings = serverCertificate && channelBindingsOf(serverCertificate);
  const credentials = { user, password, targetName: `HTTP/${tls?.serverName ?? address}`, channelBindings };
  const nonces = { nonce: randomBytes(8), sessionKey: randomBytes(16), now: Date.now() };
  const { status } = admitted(endpoint, await present(authenticate(challenge, credentials, nonces)));
  if (status !== 200) throw unexpectedStatus(id, status);
  if (tls) return (envelope, until) => wire.post(SOAP, envelope, until);

  const sealing = new Sealing(nonces.sessionKey);
  return async (envelope, until) => {
    const reply = await wire.post({ "Content-Type": SEALED_TYPE }, sealing.seal(envelope), until);
    return reply.body.length === 0 ? reply : { ...reply, body: sealing.unseal(reply.body) };
  };
}

function admitted({ id, user, tls, signIn: { method } }: Endpoint, reply: Reply): Reply {
  if (reply.status !== 401 && reply.status !== 403) return reply;
  const { scheme, setting } = WAYS[method];
  const isOff = reply.offers.length > 0 && !reply.offers.some((offer) => offer.includes(scheme));
  if (isOff) {
    const otherWay = method === "basic" ? "Set winRM.useNTLM: true, or run" : "Run";
    const remedy = `${otherWay} on the host: Set-Item WSMan:\\localhost\\Service\\Auth\\${setting} $true`;
    throw new SignInRejectedError(id, `${id} has ${method} sign-in switched off.`, remedy);
  }
  if (method === "certificate") {
    const remedy = "Have the host trust it, and map it to an administrator under WSMan:\\localhost\\ClientCertificate.";
    throw new SignInRejectedError(id, `${id} rejected the client certificate.`, remedy);
  }
  const remedies = [
    "Check winRM.user and winRM.password, and that the account is a remote administrator and not locked.",
    method === "basic" && "Basic sign-in is for local accounts.",
    method === "basic" && !tls && "Windows refuses it over plain HTTP by default: set useNTLM or useHTTPS.",
    "The schedule tries it only once an hour, so then run: slipway reconcile",
  ];
  throw new SignInRejectedError(id, `${id} rejected the password of ${user}.`, remedies.filter(Boolean).join(" "));
}
