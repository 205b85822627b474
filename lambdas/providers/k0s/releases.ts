import { K0S_VERSION } from "../../../schemas/kinds/k0s/cluster.ts";
import { isBelow } from "../../../schemas/values/version.ts";
import { asTransient, messageOf, SlipwayError } from "../../engine/errors.ts";

export interface ReleaseSettings {
  releasesUrl: string;
  channelsUrl: string;
}

const PATIENCE_SECONDS = 20;

const ARCHITECTURES: Record<string, string> = {
  x86_64: "amd64",
  aarch64: "arm64",
  arm64: "arm64",
  armv7l: "arm",
  armv8l: "arm",
};

export const architectureOf = (machine: string): string | undefined => ARCHITECTURES[machine];

/** A release's tag. Kubernetes' version alone stands for k0s's first build of it. */
export function releaseOf(version: string): string {
  return `v${version.replace(/^v/, "")}${version.includes("+") ? "" : "+k0s.0"}`;
}

/** Which of a release's binaries a host runs. */
export interface Platform {
  architecture: string;
  executableSuffix: string;
}

export function binaryUrl(
  settings: ReleaseSettings,
  template: string | undefined,
  version: string,
  platform: Platform,
): string {
  return fillTokens(template ?? `${settings.releasesUrl}/%v/k0s-%v-%p%x`, version, platform);
}

/** k0sctl's tokens: %v for the version, %p for the architecture, %x for .exe on Windows, and %%. */
export function fillTokens(template: string, version: string, { architecture, executableSuffix }: Platform): string {
  const tokens: Record<string, string> = {
    "%v": encodeURIComponent(version),
    "%p": architecture,
    "%x": executableSuffix,
    "%%": "%",
  };
  return template.replace(/%[vpx%]/g, (token) => tokens[token] ?? token);
}

/** False for a version that is not known yet. */
export function isOlderThan(version: string | undefined, first: string): boolean {
  // "-0" sorts before a version's pre-releases.
  return isBelow(version, `${first}-0`);
}

/** A release lists its checksums in a file beside its binaries. */
export function checksumsOf(url: string): { url: string; name: string } {
  const name = new URL(url).pathname.split("/").pop() ?? "";
  return { url: new URL("sha256sums.txt", url).href, name: name.replaceAll(/%2B/gi, "+") };
}

export function findChecksum(sums: string, name: string): string | undefined {
  const entries = sums.split("\n").map((line) => /^([0-9a-f]{64}) [ *](.+?)\r?$/.exec(line));
  return entries.find((entry) => entry?.[2] === name)?.[1];
}

export async function resolveChannel(
  { channelsUrl }: Pick<ReleaseSettings, "channelsUrl">,
  channel: string,
  remedy = "Set spec.k0s.version, so that no channel is needed.",
): Promise<string> {
  const version = (await downloadText(`${channelsUrl}/${channel}.txt`, 10, remedy)).trim();
  if (K0S_VERSION.test(version)) return releaseOf(version);
  throw new SlipwayError("ChannelUnusable", `The ${channel} channel does not name a k0s version.`, { remedy });
}

export async function download(url: string, seconds: number, remedy: string): Promise<Response> {
  const response = await fetch(url, { signal: AbortSignal.timeout(seconds * 1000) }).catch(brokenOff(url, remedy));
  if (response.ok) return response;
  const error = downloadFailed(url, `status ${response.status}`, remedy);
  throw response.status === 429 || response.status >= 500 ? asTransient(error, PATIENCE_SECONDS) : error;
}

export async function downloadText(url: string, seconds: number, remedy: string): Promise<string> {
  return await (await download(url, seconds, remedy)).text().catch(brokenOff(url, remedy));
}

function brokenOff(url: string, remedy: string): (error: Error) => never {
  return (error) => {
    throw asTransient(downloadFailed(url, messageOf(error.cause ?? error), remedy), PATIENCE_SECONDS);
  };
}

function downloadFailed(url: string, reason: string, remedy: string): SlipwayError {
  return new SlipwayError("DownloadFailed", `The service could not download ${url}: ${reason}.`, { remedy });
}
