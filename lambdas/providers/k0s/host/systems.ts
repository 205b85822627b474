import type { Mark } from "../../../engine/provider.ts";
import type { HostRecord } from "../memo.ts";
import type { Host } from "./host.ts";
import { linuxHost } from "./linux/host.ts";
import { windowsHost } from "./windows/host.ts";

const HOSTS = { linux: linuxHost, windows: windowsHost };

export function hostOf(record: HostRecord, mark: Mark): Host {
  return HOSTS[record.system](record, mark);
}
