import { envelope } from "./envelope.ts";
import type { Org, State, Stored } from "./state.ts";

const BUILT_IN_LOCATIONS: Record<string, [city: string, country: string, continent: string]> = {
  "aws-ap-southeast-1": ["Singapore", "SG", "AS"],
  "aws-eu-central-1": ["Frankfurt", "DE", "EU"],
  "aws-eu-west-2": ["London", "GB", "EU"],
  "aws-sa-east-1": ["Sao Paulo", "BR", "SA"],
  "aws-us-east-1": ["Ashburn", "US", "NA"],
  "aws-us-east-2": ["Columbus", "US", "NA"],
  "aws-us-west-2": ["Boardman", "US", "NA"],
  "azure-centralus": ["Des Moines", "US", "NA"],
  "azure-eastus2": ["Boydton", "US", "NA"],
  "gcp-europe-west3": ["Frankfurt", "DE", "EU"],
  "gcp-me-west1": ["Tel Aviv", "IL", "AS"],
  "gcp-us-east1": ["Moncks Corner", "US", "NA"],
  "gcp-us-west1": ["The Dalles", "US", "NA"],
};

/** The org of that name, which is set up on first use. */
export function openOrg(state: State, name: string, now: number): Org {
  const known = state.orgs.find((org) => org.name === name);
  if (known) return known;
  const org: Org = {
    name,
    object: { ...envelope("", "org", name, now), spec: {}, status: { active: true } },
    stored: builtInLocations(name, now),
    heldUntil: {},
    planted: [],
    mintedKeys: [],
  };
  state.orgs.push(org);
  return org;
}

function builtInLocations(org: string, now: number): Stored[] {
  return Object.entries(BUILT_IN_LOCATIONS).map(([name, [city, country, continent]]) => {
    const [provider, ...region] = name.split("-");
    const object = {
      ...envelope(`/org/${org}`, "location", name, now),
      tags: { "cpln/city": city, "cpln/country": country, "cpln/continent": continent },
      origin: "builtin",
      provider,
      region: region.join("-"),
      spec: { enabled: true },
      status: { geo: { city, country, continent }, ipRanges: ["192.0.2.0/24"] },
    };
    return { object, children: [] };
  });
}
