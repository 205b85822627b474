import { expect, it } from "vitest";
import { randomId, sha256 } from "../../lambdas/engine/ids.ts";
import type { Suite } from "./adapters.ts";

export const blobsSuite: Suite = (adapters) => {
  it.each([1, 200_000])("returns a text of %d lines as it was stored, however often", async (lines) => {
    const { blobs } = adapters();
    const content = randomId() + "naïve ☃\n".repeat(lines);
    await Promise.all([blobs.put(sha256(content), content), blobs.put(sha256(content), content)]);
    expect(sha256(await blobs.get(sha256(content)))).toBe(sha256(content));
  });

  it("lists and finds a text until it is deleted", async () => {
    const { blobs, uploads } = adapters();
    const content = randomId();
    const digest = sha256(content);
    await blobs.put(digest, content);
    await uploads.delete(digest);
    expect([await blobs.find(digest), await blobs.list()]).toEqual([content, expect.arrayContaining([digest])]);
    await blobs.delete(digest);
    await blobs.delete(digest);
    expect([await blobs.find(digest), await blobs.list()]).toEqual([undefined, expect.not.arrayContaining([digest])]);
  });

  it("fails for a digest that it does not hold", async () => {
    await expect(adapters().blobs.get(sha256(randomId()))).rejects.toThrow();
  });
};
