import { unprocessable } from "../errors.ts";
import { defaultVpc, rangeOf } from "../network.ts";
import type { Team, VpcRecord } from "../state.ts";

/** Without an ID, the region's default. */
export function vpcIn(team: Team, now: number, region: string, id: string | undefined): VpcRecord {
  const vpc = id ? team.vpcs.find((each) => each.id === id && each.region === region) : defaultVpc(team, now, region);
  if (!vpc) throw unprocessable(`VPC ${id} was not found in region ${region}`);
  return vpc;
}

/** The lowest, so one that was freed is handed out again at once. */
export function freeAddress({ droplets }: Team, { ipRange }: VpcRecord): string {
  const { first, last } = rangeOf(ipRange);
  for (let value = first + 2; value < last; value++) {
    const address = [24, 16, 8, 0].map((shift) => (value >>> shift) % 256).join(".");
    if (droplets.every(({ privateAddress }) => privateAddress !== address)) return address;
  }
  throw unprocessable("the VPC has no free address");
}
