import { X509Certificate } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { LIMITS } from "../../schemas/api/limits.ts";
import type { Problem } from "../../schemas/api/problem.ts";
import { ClientError } from "../errors.ts";
import { whyUnreadable } from "./errors.ts";

export async function withFile<T>(path: string, mostBytes: number, read: (size: number) => Promise<T>): Promise<T> {
  const remedy = "Check the path.";
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw unusable(`${path} is not a file`, remedy);
    if (stats.size > mostBytes) throw unusable(`${path} is larger than ${mostBytes} bytes`, remedy);
    return await read(stats.size);
  } catch (error) {
    throw error instanceof ClientError ? error : unusable(`${path} ${whyUnreadable(error)}`, remedy);
  }
}

const UNUSABLE = "UnusableFile";

/** The message follows the path of the field that names the file. */
export function unusable(message: string, remedy: string): ClientError {
  return new ClientError(UNUSABLE, message, remedy);
}

/** Notes a file that `work` cannot use as a problem of the field `at`, so that all are reported together. */
export function noteUnusable<T>(problems: Problem[], at: Partial<Problem>, work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (!(error instanceof ClientError) || error.code !== UNUSABLE) throw error;
    problems.push({ ...at, message: error.message, remedy: error.remedy });
    return undefined;
  });
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

export function memoize<Key, T>(read: (key: Key) => Promise<T>): (key: Key) => Promise<T> {
  const results = new Map<Key, Promise<T>>();
  return (key) => {
    const result = results.get(key) ?? read(key);
    results.set(key, result);
    return result;
  };
}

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
