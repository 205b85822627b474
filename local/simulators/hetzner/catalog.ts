// What is on sale. The prices are near Hetzner's, and no more than that.

const CREATED = "2024-04-25T00:00:00Z";

export const LOCATIONS = [
  { name: "fsn1", city: "Falkenstein", country: "DE", latitude: 50.48, longitude: 12.37, network_zone: "eu-central" },
  { name: "nbg1", city: "Nuremberg", country: "DE", latitude: 49.45, longitude: 11.08, network_zone: "eu-central" },
  { name: "hel1", city: "Helsinki", country: "FI", latitude: 60.17, longitude: 24.94, network_zone: "eu-central" },
  { name: "ash", city: "Ashburn, VA", country: "US", latitude: 39.05, longitude: -77.49, network_zone: "us-east" },
].map((location, index) => ({ id: index + 1, description: location.city, ...location }));

const EUROPE = LOCATIONS.filter(({ network_zone }) => network_zone === "eu-central");
export const INCLUDED_TRAFFIC = 20 * 2 ** 40;

const money = (net: number) => ({ net: net.toFixed(4), gross: (net * 1.19).toFixed(4) });
const rates = (monthly: number, locations = LOCATIONS) =>
  locations.map(({ name }) => ({ location: name, price_hourly: money(monthly / 624), price_monthly: money(monthly) }));
const prices = (monthly: number, locations = LOCATIONS) =>
  rates(monthly, locations).map((rate) => ({
    ...rate,
    included_traffic: INCLUDED_TRAFFIC,
    price_per_tb_traffic: money(1),
  }));

export const SERVER_TYPES = [
  { name: "cpx22", cores: 2, monthly: 19.49 },
  { name: "cpx32", cores: 4, monthly: 35.49 },
  { name: "cpx42", cores: 8, monthly: 69.49 },
  { name: "cax21", cores: 4, monthly: 10.49, architecture: "arm" },
  { name: "cx23", cores: 2, monthly: 5.49, available: false },
].map(({ name, cores, monthly, architecture = "x86", available = true }, index) => ({
  id: 101 + index,
  name,
  description: name.toUpperCase(),
  cores,
  memory: cores * 2,
  disk: cores * 40,
  deprecated: false,
  deprecation: null,
  prices: prices(monthly, EUROPE),
  storage_type: "local",
  cpu_type: "shared",
  architecture,
  locations: EUROPE.map(({ id, name }) => ({ id, name, deprecation: null, recommended: available, available })),
}));

export const IMAGES = [
  ["ubuntu", "24.04", "x86"],
  ["ubuntu", "24.04", "arm"],
  ["ubuntu", "22.04", "x86"],
  ["debian", "12", "x86"],
  ["debian", "13", "x86"],
].map(([os_flavor, os_version, architecture], index) => ({
  id: 201 + index,
  type: "system",
  status: "available",
  name: `${os_flavor}-${os_version}`,
  description: `${os_flavor} ${os_version}`,
  image_size: null,
  disk_size: 5,
  created: CREATED,
  created_from: null,
  bound_to: null,
  os_flavor,
  os_version,
  protection: { delete: false },
  deprecated: null,
  deleted: null,
  labels: {},
  architecture,
}));

export const BALANCER_TYPE = {
  id: 1,
  name: "lb11",
  description: "LB11",
  max_connections: 10_000,
  max_services: 5,
  max_targets: 25,
  max_assigned_certificates: 10,
  deprecated: null,
  deprecation: null,
  prices: prices(7.49),
};

export const PRICING = {
  currency: "EUR",
  vat_rate: "19.00",
  primary_ips: [{ type: "ipv4", prices: rates(0.5) }],
  floating_ips: [],
  floating_ip: { price_monthly: money(3) },
  image: { price_per_gb_month: money(0.0143) },
  volume: { price_per_gb_month: money(0.0572) },
  server_backup: { percentage: "20.00" },
  server_types: SERVER_TYPES.map(({ id, name, prices }) => ({ id, name, prices })),
  load_balancer_types: [BALANCER_TYPE].map(({ id, name, prices }) => ({ id, name, prices })),
};

/** A request may name most things by ID or by name. */
export const known = (reference: string | number) => (item: { id: number; name: string }) =>
  [item.name, String(item.id)].includes(String(reference));
