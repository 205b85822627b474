import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const PACKAGE_OF = {
  debootstrap: "debootstrap",
  "systemd-nspawn": "systemd-container",
  ip: "iproute2",
  nft: "nftables",
  unshare: "util-linux",
  setpriv: "util-linux",
};

const COMPONENTS = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet"];

export const isInstalled = (program: string) =>
  program.includes("/")
    ? existsSync(program)
    : (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));

export const kubectlProgram = () => process.env.KUBECTL || "kubectl";

/** One sentence for each thing that is missing, with its remedy. */
export function missingPrerequisites(): string[] {
  if (process.platform !== "linux") return ["It needs Linux."];
  const problems: string[] = [];
  if (process.getuid?.() !== 0) problems.push("It must run as root, to make namespaces and mounts.");
  for (const [program, name] of Object.entries(PACKAGE_OF)) {
    if (!isInstalled(program)) problems.push(`${program} is missing: apt-get install ${name}`);
  }
  if (!isInstalled(kubectlProgram())) problems.push(`${kubectlProgram()} is missing: put it on PATH, or set KUBECTL.`);

  const { K0S_BINARY, K0S_COMPONENTS } = process.env;
  if (K0S_BINARY && !existsSync(K0S_BINARY)) problems.push(`K0S_BINARY names ${K0S_BINARY}, which does not exist.`);
  if (K0S_BINARY && K0S_COMPONENTS) {
    const absent = COMPONENTS.filter((name) => !existsSync(join(K0S_COMPONENTS, name)));
    if (absent.length > 0) problems.push(`K0S_COMPONENTS (${K0S_COMPONENTS}) lacks ${absent.join(", ")}.`);
  }
  return problems;
}
