import { describe, expect, it } from "vitest";
import { STAND_IN_VERSION, standInBinary } from "../../../support/hosts/index.ts";
import { aK0sCluster } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";

const REF = "k0s/edge";

describe("the k0s binary", () => {
  it("can be an upload, which needs no version and no release server", async () => {
    const { api, fleet, releases } = await startWorld({ hosts: 1 });
    const k0sBinaryPath = await api.upload(standInBinary("v1.33.1+k0s.0"));
    await api.apply(aK0sCluster(fleet, [{ role: "single", k0sBinaryPath }], { k0s: {} }));
    expect(await api.status(REF)).toMatchObject({ phase: "Ready", outputs: { version: "v1.33.1+k0s.0" } });
    expect(releases.requests).toEqual([]);
  });

  it("is refused if an upload is not the declared version", async () => {
    const { api, fleet, hosts } = await startWorld({ hosts: 1 });
    const k0sBinaryPath = await api.upload(standInBinary("v1.33.1+k0s.0"));
    const { failure } = await api.apply(aK0sCluster(fleet, [{ role: "single", k0sBinaryPath }]));
    expect(failure!.message).toContain(`it is version v1.33.1+k0s.0, not ${STAND_IN_VERSION}`);
    expect(hosts[0]!.exists("/usr/local/bin/k0s")).toBe(false);
  });

  it("comes through the service with uploadBinary, for the host's architecture", async () => {
    const { api, fleet, hosts, releases } = await startWorld({
      hosts: 1,
      fleet: { hosts: [{ architecture: "aarch64" }] },
    });
    expect(await api.apply(aK0sCluster(fleet, [{ role: "single", uploadBinary: true }]))).toMatchObject({
      state: "Succeeded",
    });
    expect(releases.requests.at(-1)).toMatch(/-arm64$/);
    expect(hosts[0]!.commands.join()).not.toContain("curl");
  });

  it.each([{}, { uploadBinary: true }])("is neither run nor kept if its checksum is wrong (%o)", async (source) => {
    const { api, fleet, hosts, releases } = await startWorld({ hosts: 1 });
    releases.corruptBinary = true;
    const { failure } = await api.apply(aK0sCluster(fleet, [{ role: "single", ...source }]));
    expect(failure).toMatchObject({
      host: `127.0.0.1:${hosts[0]!.port}`,
      message: expect.stringContaining("its checksum is"),
    });
    expect(Object.keys(hosts[0]!.snapshot().files).filter((path) => path.includes("bin/k0s"))).toEqual([]);
  });

  it("needs k0sSha256 when a mirror has no checksums", async () => {
    const { api, fleet, releases } = await startWorld({ hosts: 1 });
    releases.omitSums = true;
    const host = { role: "single", k0sDownloadURL: `${releases.url}/%v/k0s-%v-%p%x` };
    expect((await api.apply(aK0sCluster(fleet, [host]))).failure!.remedy).toContain("k0sSha256");

    const { upload: k0sSha256 } = await api.upload(standInBinary());
    expect(await api.apply(aK0sCluster(fleet, [{ ...host, k0sSha256 }]))).toMatchObject({ state: "Succeeded" });
  });
});
