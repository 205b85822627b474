import { expect, it } from "vitest";
import { authenticate, readChallenge } from "../../../../lambdas/vendors/winrm/ntlm/messages.ts";
import { Sealing } from "../../../../lambdas/vendors/winrm/ntlm/sealing.ts";

it("gives the results of the NTLMv2 example in [MS-NLMP] 4.2.4", () => {
  const wide = (text: string) => Buffer.from(text, "utf16le").toString("hex");
  const info = `02000c00${wide("Domain")}01000c00${wide("Server")}00000000`;
  const head =
    "4e544c4d53535000020000000c000c003800000033828ae20123456789abcdef000000000000000024002400440000000600701700";
  const challenge = readChallenge(Buffer.from(`${head}00000f${wide("Server")}${info}`, "hex"))!;
  const nonces = { nonce: Buffer.alloc(8, 0xaa), sessionKey: Buffer.alloc(16, 0x55), now: Date.UTC(1601, 0) };

  const message = authenticate(challenge, { user: "Domain\\User", password: "Password" }, nonces);
  const field = (at: number) =>
    message.subarray(message.readUInt32LE(at + 4)).toString("hex", 0, message.readUInt16LE(at));
  expect([12, 20, 52].map(field)).toEqual([
    "86c35097ac9cec102554764a57cccc19aaaaaaaaaaaaaaaa",
    `68cd0ab851e51c96aabc927bebef6a1c01010000000000000000000000000000aaaaaaaaaaaaaaaa00000000${info}00000000`,
    "c5dad2544fc9799094ce1ce90bc9d03e",
  ]);
  const [signature, data] = ["010000007fb38ec5c55d497600000000", "54e50165bf1936dc996020c1811b0f06fb5f"];
  expect(new Sealing(nonces.sessionKey).seal(Buffer.from("Plaintext", "utf16le")).toString("hex")).toContain(
    signature + data,
  );
});
