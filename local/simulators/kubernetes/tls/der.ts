/** Just enough of ASN.1's DER encoding for a certificate. Node can read certificates, but cannot make them. */

function element(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

export const TRUE = element(0x01, Buffer.from([0xff]));
export const integer = (...bytes: number[]): Buffer => element(0x02, Buffer.from(bytes));
export const bitString = (bytes: Buffer): Buffer => element(0x03, Buffer.from([0]), bytes);
export const octetString = (bytes: Buffer): Buffer => element(0x04, bytes);
export const objectId = (hex: string): Buffer => element(0x06, Buffer.from(hex, "hex"));
export const utf8String = (text: string): Buffer => element(0x0c, Buffer.from(text));
export const sequence = (...parts: Buffer[]): Buffer => element(0x30, ...parts);
export const set = (...parts: Buffer[]): Buffer => element(0x31, ...parts);
export const explicit = (index: number, part: Buffer): Buffer => element(0xa0 + index, part);
export const implicit = (index: number, bytes: Buffer): Buffer => element(0x80 + index, bytes);

export function utcTime(time: number): Buffer {
  const digits = new Date(time).toISOString().replace(/\D/g, "");
  return element(0x17, Buffer.from(`${digits.slice(2, 14)}Z`));
}
