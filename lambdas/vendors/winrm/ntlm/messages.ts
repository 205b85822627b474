/** The three messages of an NTLMv2 sign-in: [MS-NLMP] 2.2.1, 3.1.5.1 and 3.3.2. */
import { md4 } from "js-md4";
import { hmacMd5, Rc4, uint32 } from "./crypto.ts";

const FLAG = {
  unicode: 0x1,
  requestTarget: 0x4,
  sign: 0x10,
  seal: 0x20,
  ntlm: 0x200,
  alwaysSign: 0x8000,
  extendedSessionSecurity: 0x8_0000,
  targetInfo: 0x80_0000,
  version: 0x200_0000,
  key128: 0x2000_0000,
  keyExchange: 0x4000_0000,
};
/** A challenge is not signed, so settling for less would let anyone on the way weaken the session. */
const REQUIRED = FLAG.unicode | FLAG.sign | FLAG.seal | FLAG.extendedSessionSecurity | FLAG.key128 | FLAG.keyExchange;
const ASKED = REQUIRED | FLAG.requestTarget | FLAG.ntlm | FLAG.alwaysSign | FLAG.targetInfo | FLAG.version;

const PAIR = { end: 0, flags: 6, timestamp: 7, targetName: 9, channelBindings: 10 };
const HAS_MIC = 0x2;

const SIGNATURE = Buffer.from("NTLMSSP\0");
/** Only its last byte, the revision of NTLM, means anything. */
const VERSION = Buffer.of(10, 0, 0, 0, 0, 0, 0, 15);
const MIC_OFFSET = 72;
const PAYLOAD_OFFSET = MIC_OFFSET + 16;
/** From 1601, where Windows starts counting, to 1970. */
const EPOCH_MS = 11_644_473_600_000;

const zeros = (length: number): Buffer => Buffer.alloc(length);
const utf16 = (text: string): Buffer => Buffer.from(text, "utf16le");

export const NEGOTIATE = Buffer.concat([SIGNATURE, uint32(1), uint32(ASKED), zeros(16), VERSION]);

export interface Challenge {
  message: Buffer;
  flags: number;
  nonce: Buffer;
  pairs: Map<number, Buffer>;
}

/** Gives nothing for what is no challenge, or is one to a weaker session than was asked for. */
export function readChallenge(message: Buffer): Challenge | undefined {
  if (message.length < 48 || !message.subarray(0, 12).equals(Buffer.concat([SIGNATURE, uint32(2)]))) return undefined;
  const flags = message.readUInt32LE(20);
  if ((flags & REQUIRED) !== REQUIRED) return undefined;
  const pairs = new Map<number, Buffer>();
  let rest = message.subarray(message.readUInt32LE(44)).subarray(0, message.readUInt16LE(40));
  while (rest.length >= 4) {
    const [id, end] = [rest.readUInt16LE(0), 4 + rest.readUInt16LE(2)];
    if (id === PAIR.end) return { message, flags, nonce: message.subarray(24, 32), pairs };
    pairs.set(id, rest.subarray(4, end));
    rest = rest.subarray(end);
  }
  return undefined;
}

export interface Credentials {
  /** NAME, DOMAIN\NAME or NAME@DOMAIN. */
  user: string;
  password: string;
  /** These two tie the answer to one service and one certificate, so that it is of no use to pass on. */
  targetName?: string | undefined;
  channelBindings?: Buffer | undefined;
}

/** What has to differ from one sign-in to the next. */
export interface Nonces {
  /** 8 random bytes. */
  nonce: Buffer;
  /** 16 random bytes, from which the keys for sealing are derived. */
  sessionKey: Buffer;
  now: number;
}

export function authenticate(
  challenge: Challenge,
  credentials: Credentials,
  { nonce, sessionKey, now }: Nonces,
): Buffer {
  const { domain, name } = splitUser(credentials.user);
  const key = hmacMd5(Buffer.from(md4.digest(utf16(credentials.password))), utf16(upperCase(name) + domain));
  const timestamp = challenge.pairs.get(PAIR.timestamp);
  const time = timestamp ?? fileTime(now);
  const blob = Buffer.concat([
    Buffer.of(1, 1),
    zeros(6),
    time,
    nonce,
    zeros(4),
    pairsFor(challenge, credentials),
    zeros(4),
  ]);
  const proof = hmacMd5(key, challenge.nonce, blob);
  const lmResponse = timestamp ? zeros(24) : Buffer.concat([hmacMd5(key, challenge.nonce, nonce), nonce]);
  const workstation = zeros(0);
  const sealedKey = new Rc4(hmacMd5(key, proof)).apply(sessionKey);

  const payload = [lmResponse, Buffer.concat([proof, blob]), utf16(domain), utf16(name), workstation, sealedKey];
  let offset = PAYLOAD_OFFSET;
  const places = payload.map(({ length }) => {
    offset += length;
    return Buffer.concat([twoShorts(length, length), uint32(offset - length)]);
  });
  const flags = uint32(challenge.flags & ASKED);
  const message = Buffer.concat([SIGNATURE, uint32(3), ...places, flags, VERSION, zeros(16), ...payload]);
  if (timestamp) hmacMd5(sessionKey, NEGOTIATE, challenge.message, message).copy(message, MIC_OFFSET);
  return message;
}

function pairsFor(challenge: Challenge, { targetName, channelBindings }: Credentials): Buffer {
  const pairs = new Map(challenge.pairs);
  if (pairs.has(PAIR.timestamp)) {
    const flags = Buffer.concat([pairs.get(PAIR.flags) ?? zeros(4)], 4).readUInt32LE();
    pairs.set(PAIR.flags, uint32((flags | HAS_MIC) >>> 0));
  }
  // Whoever passes on another host's challenge must not get to choose these.
  pairs.delete(PAIR.targetName);
  pairs.delete(PAIR.channelBindings);
  if (targetName) pairs.set(PAIR.targetName, utf16(targetName));
  if (channelBindings) pairs.set(PAIR.channelBindings, channelBindings);
  pairs.set(PAIR.end, zeros(0));
  return Buffer.concat([...pairs].flatMap(([id, value]) => [twoShorts(id, value.length), value]));
}

/** NAME@DOMAIN goes whole, with no domain. A domain of "." is the host itself. */
function splitUser(user: string): { domain: string; name: string } {
  const at = user.indexOf("\\");
  const domain = user.slice(0, Math.max(at, 0));
  return { domain: domain === "." ? "" : domain, name: user.slice(at + 1) };
}

/** Windows maps letter to letter, and so leaves "ß" as it is. */
function upperCase(text: string): string {
  return text.replace(/./g, (letter) => (letter.toUpperCase().length === 1 ? letter.toUpperCase() : letter));
}

function twoShorts(first: number, second: number): Buffer {
  return uint32(first + second * 0x1_0000);
}

function fileTime(now: number): Buffer {
  const time = zeros(8);
  time.writeBigUInt64LE(BigInt(now + EPOCH_MS) * 10_000n);
  return time;
}
