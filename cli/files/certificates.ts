import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { LIMITS } from "../../schemas/api/limits.ts";
import { unusable, withFile } from "./reading.ts";

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** A file's certificates as PEM, and nothing else of it: it may hold a private key too. */
export function readCertificates(path: string): Promise<string> {
  return withFile(path, LIMITS.secretBytes, async () => {
    const content = await readFile(path);
    // Windows exports a certificate in binary form.
    const certificates = content.toString().match(PEM_CERTIFICATE) ?? [content];
    try {
      return certificates.map((certificate) => new X509Certificate(certificate).toString()).join("");
    } catch {
      throw unusable(`${path} is not a certificate`, "Name a certificate in PEM or DER form.");
    }
  });
}
