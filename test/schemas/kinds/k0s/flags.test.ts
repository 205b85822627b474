import { expect, it } from "vitest";
import { effectiveRole, formatFlag, kubeletFlags, parseInstallFlags } from "../../../../schemas/kinds/k0s/flags.ts";
import { hostSchema } from "../../../../schemas/kinds/k0s/host.ts";

const flagsIn = (...entries: string[]) => parseInstallFlags(entries).flags;

it.each([
  ["controller+worker", "--enable-worker=True", "controller+worker"],
  ["controller", "--enable-worker=1", "controller+worker"],
  ["controller", "--enable-worker=t", "controller+worker"],
  ["controller+worker", "--enable-worker=FALSE", "controller"],
  ["controller", "--single=TRUE", "single"],
  ["controller", "--single=0", "controller"],
] as const)("takes a %s with %s for a %s", (role, flag, expected) => {
  expect(effectiveRole(role, flagsIn(flag))).toBe(expected);
});

it.each(["--enable-worker=yes", "--single=on", "--enable-dynamic-config=tRuE"])("refuses %s, as k0s does", (flag) => {
  const { error } = hostSchema.safeParse({ role: "controller", ssh: { address: "a.test" }, installFlags: [flag] });
  expect(error?.issues).toMatchObject([{ message: expect.stringContaining("takes true or false") }]);
});

it.each([
  [["--kubelet-extra-args=--a=1 --b=x=y"], ["--a=1", "--b=x=y"]],
  [
    ["--kubelet-extra-args='--a 1  --b'", "--kubelet-extra-args=--c="],
    ["--a=1", "--b=true", "--c="],
  ],
])("gives k0s the kubelet's flags %j in the only form that it passes on", (entries, expected) => {
  expect(kubeletFlags(flagsIn(...entries)).map(formatFlag)).toEqual(expected);
});
