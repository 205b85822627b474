import { describe, expect, it } from "vitest";
import { parseInstallFlags } from "../../../../schemas/kinds/k0s/flags.ts";
import { hostSchema } from "../../../../schemas/kinds/k0s/host.ts";
import { k0sCluster } from "../../../../schemas/kinds/k0s/kind.ts";
import { check } from "../../../../schemas/values/check.ts";
import { formatPath } from "../../../../schemas/values/path.ts";

const SSH = { ssh: { address: "127.0.0.1" } };
const WINDOWS = { ...SSH, os: "windows" };
const WINRM = { winRM: { address: "127.0.0.1", password: "p" } };

function problemsOf(host: object) {
  const result = check(hostSchema, { role: "worker", ...host });
  return result.ok ? [] : result.problems.map(({ path, message }) => `${formatPath(path)} ${message}`);
}
const withFile = (file: object) => ({ ...WINDOWS, files: [{ data: "x", dst: "C:/x", ...file }] });

describe("a Windows host", () => {
  it.each([
    { ...WINDOWS, dataDir: "D:\\k0s\\", kubeletRootDir: "c:/var/lib/kubelet", k0sInstallPath: "C:\\k0s\\k0s.EXE" },
    { ...WINDOWS, dataDir: "D:\\données k0s-1.x", k0sInstallPath: "C:\\Program Files (x86)\\k0s\\k0s.exe" },
    { ...SSH, dataDir: "D:\\data", installFlags: ["--token-file C:\\etc\\k0s\\token"] },
    { ...WINRM, os: "windows", hooks: { apply: { before: ["ver\n"] } } },
    withFile({ dst: "~/notes/.hidden", perm: "0600" }),
    withFile({ dst: undefined, dstDir: "C:\\", name: "a.txt" }),
    withFile({ dst: undefined, dstDir: ".", name: "a.txt" }),
  ])("may be %j", (host) => expect(problemsOf(host)).toEqual([]));

  it.each([
    [{ ...WINDOWS, role: "controller" }, "role is controller"],
    [{ ...WINRM, role: "single" }, "role is single"],
    [{ ...WINRM, os: "debian" }, "os is debian"],
    [{ os: "windows", localhost: true }, "localhost cannot be"],
    [{ ...WINDOWS, dataDir: "/var/lib/k0s" }, "dataDir is not a Windows path"],
    [{ ...WINDOWS, installFlags: ["--data-dir=/data/k0s"] }, "installFlags is not a Windows path"],
    [{ ...SSH, os: "debian", dataDir: "C:\\k0s" }, "dataDir has a Windows path"],
    [{ ...WINDOWS, k0sInstallPath: "C:\\k0s\\k0s" }, "k0sInstallPath does not end in .exe"],
    [{ ...WINDOWS, environment: { http_proxy: "a", HTTP_PROXY: "a" } }, "environment.HTTP_PROXY differs"],
    [{ ...WINDOWS, hooks: { apply: { after: ["a\nb"] } } }, "hooks.apply.after[0] has several lines"],
    [withFile({ user: "a" }), "files[0].user has no meaning"],
    [withFile({ group: "a" }), "files[0].group has no meaning"],
    [withFile({ dirPerm: "0700" }), "files[0].dirPerm has no meaning"],
    [withFile({ data: { secretRef: "a" }, perm: "0644" }), "files[0].perm would let every user"],
    [withFile({ dst: "/etc/motd" }), "files[0].dst is not a Windows path"],
    [withFile({ dst: "C:/a:stream" }), "files[0].dst is not a Windows path"],
    [withFile({ dst: "HKLM:\\SOFTWARE\\a" }), "files[0].dst is not a Windows path"],
  ])("is refused as %j", (host, problem) => expect(problemsOf(host)).toEqual([expect.stringContaining(problem)]));

  it.each(["C:\\", "D:/", "c:\\WINDOWS", "C:/Windows/k0s", "C:\\Program Files\\", "C:\\Users\\me", "C:\\var\\lib"])(
    "cannot keep its data, which a wipe empties, in %s",
    (dataDir) => expect(problemsOf({ ...SSH, dataDir })).toEqual(["dataDir is a system folder"]),
  );

  it.each(["D:\\$k0s", "C:\\Users,k0s", "D:\\a;b", "D:\\a (b)", "D:\\'a'", "D:\\a -Verbose", "D:\\a –Verbose"])(
    "cannot have k0s reset hand %s to PowerShell",
    (folder) => {
      const host = { ...WINDOWS, dataDir: folder, kubeletRootDir: folder, installFlags: [`--data-dir="${folder}"`] };
      expect(problemsOf(host)).toEqual(Array(3).fill(expect.stringContaining("delete another folder")));
    },
  );

  it.each(["C:k0s", "C:\\k0s\\..", "C:\\Windows.", "C:\\PROGRA~1", "C:\\\\Windows", "\\\\server\\share"])(
    "cannot disguise a folder as %s",
    (dataDir) => expect(problemsOf({ ...SSH, dataDir })).toEqual(["dataDir is not an absolute path"]),
  );
});

it.each([
  [SSH, "ssh.address"],
  [WINRM, "winRM.address"],
  [{ openSSH: SSH.ssh }, "openSSH.address"],
  [{ localhost: true }, "localhost"],
])("reports a second host at %j under its own field", (way, field) => {
  const hosts = [{ role: "controller", ssh: { address: "127.0.0.2" } }, ...Array(2).fill({ role: "worker", ...way })];
  const result = check(k0sCluster.spec, { hosts });
  expect(!result.ok && result.problems.map(({ path }) => formatPath(path))).toEqual([`hosts[2].${field}`]);
});

it.each([
  ["--data-dir=C:\\k0s\\new", "C:\\k0s\\new"],
  ['--data-dir="C:\\k0s data\\"', "C:\\k0s data\\"],
  ["--kubelet-extra-args='--a=b --cert-dir=D:\\pki'", "--a=b --cert-dir=D:\\pki"],
  ["--status-socket \\\\.\\pipe\\k0s", "\\\\.\\pipe\\k0s"],
  ["--profile=a:\\ b", "a: b"],
])("keeps the backslashes of a Windows path, and only those, in %s", (flag, value) => {
  expect(parseInstallFlags([flag])).toMatchObject({ flags: [{ value }], malformed: [] });
});
