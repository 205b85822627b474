/** A month at rest on AWS, from the calls that three sorts of sweep make. See docs/operations/fleet-speed.md. */
import { SIMULATOR_TOKEN } from "../../../local/simulators/digitalocean/index.ts";
import { synth } from "../../cdk/synth.ts";
import { DAY, MINUTE } from "../../support/clock.ts";
import { aGvc, aLocation, anMk8s, aSecret } from "../../support/controlplane.ts";
import { aDoksCluster, aK0sCluster } from "../../support/specs.ts";
import { createWorld, type World } from "../../support/world.ts";
import { meteredSweep, noUsage, secondsOnLambda, type Usage } from "./meter.ts";
import { verdict } from "./verdict.ts";

const MONTH = (365 / 12) * DAY;
const HALF_A_KUBECONFIG = 3.5 * DAY;
const HOSTS_PER_CLUSTER = 2;
/** As many k0s clusters as fill one more batch, so that each bears its share of that. */
const FURTHER = 15;

/** US dollars in us-east-1, before free tiers. */
const PRICES = {
  transition: 0.025 / 1000,
  invocation: 0.2 / 1e6,
  gbSecond: 0.0000133334,
  readUnit: 0.125 / 1e6,
  writeUnit: 0.625 / 1e6,
  objectRead: 0.0004 / 1000,
  objectWrite: 0.005 / 1000,
  secret: 0.4,
  secretCall: 0.05 / 10_000,
  event: 1 / 1e6,
  /** Taken in, and kept for three months. */
  logByte: (0.5 + 3 * 0.03) / 1e9,
  alarm: 0.1,
  metric: 0.3,
};

/** Assumed. The sweeps really wait this long, so calls that overlap are billed once. */
const LATENCY = { table: 10, object: 50, secret: 50, provider: 500, cluster: 100, host: 3000 };
const FUNCTION_GB = 0.5;
/** Lambda's own START, END and REPORT lines. */
const LOG_BYTES_PER_INVOCATION = 400;

const KINDS: Record<string, (world: World, name: string, index: number) => object> = {
  doks: (_world, name) => aDoksCluster({}, { name }),
  mk8s: (_world, name) => anMk8s({ kubeconfigServiceAccount: "kubectl" }, { name }),
  gvc: (_world, name) => aGvc({}, { name }),
  location: (_world, name) => aLocation({}, { name }),
  "cpln-secret": (_world, name) => aSecret({ data: { payload: `value of ${name}` } }, { name }),
  k0s: ({ fleet }, name, index) =>
    aK0sCluster(
      { ...fleet, hosts: fleet.hosts.slice(index * HOSTS_PER_CLUSTER) },
      ["controller", "worker"],
      {},
      { name },
    ),
};

export async function measureCost() {
  const alarms = Object.keys(synth().findResources("AWS::CloudWatch::Alarm")).length;
  const rows = [];
  for (const kind of Object.keys(KINDS)) {
    const [ten, more] = await billsOf(kind, alarms);
    const further = (total(more!) - total(ten!)) / FURTHER;
    rows.push({
      kind,
      ...Object.fromEntries(
        Object.entries({ "for 10": total(ten!), "each further": further, ...ten }).map(([name, dollars]) => [
          name,
          Number(dollars.toFixed(2)),
        ]),
      ),
    });
  }
  console.table(rows);
  for (const row of rows.filter(({ kind }) => ["doks", "k0s"].includes(kind))) {
    verdict(`Dollars a month for 10 ${row.kind} clusters`, row["for 10"], 8);
    verdict("Dollars a month for each further one", row["each further"], 0.55);
  }
}

const total = (bill: Record<string, number>) => Object.values(bill).reduce((sum, dollars) => sum + dollars);

async function billsOf(kind: string, alarms: number) {
  const accounts = [{ token: SIMULATOR_TOKEN, dropletLimit: 100 }];
  const world = await createWorld({
    hosts: kind === "k0s" ? (10 + FURTHER) * HOSTS_PER_CLUSTER : 0,
    digitalOcean: { accounts },
  });
  const { api, env, storage } = world;
  world.controlPlane.createServiceAccount("kubectl");
  // A deployed service has its provider's token in the secret store.
  const [provider, value] =
    kind === "doks" ? ["digitalocean", env.DIGITALOCEAN_TOKEN] : ["controlplane", env.CPLN_TOKEN];
  if (kind !== "k0s") await api.ok("PUT", `/v1/credentials/${provider}/default`, { value });

  const bills = [];
  for (let index = 0; index < 10 + FURTHER; index++) {
    const { state, message } = await api.apply(KINDS[kind]!(world, `number-${index}`, index));
    if (state !== "Succeeded") throw new Error(`A ${kind} was not applied: ${message}`);
    if ([10, 10 + FURTHER].includes(index + 1))
      bills.push(billOf({ ...(await monthOf(world)), alarms, secrets: (await storage.vault.list("")).length }));
  }
  await world.stop();
  return bills;
}

/** Every sweep does what a quiet one does. One a day also tidies, and one in 3.5 days also renews kubeconfigs. */
async function monthOf(world: World) {
  const after = (time: number) => {
    world.clock.advance(time);
    return meteredSweep(world, { latency: LATENCY });
  };
  const [renewing, quiet, tidying] = [await after(HALF_A_KUBECONFIG), await after(5 * MINUTE), await after(DAY)];
  const usage = noUsage();
  for (const name of Object.keys(usage)) {
    const [always, daily, rarely] = [quiet, tidying, renewing].map((sweep) => sweep.usage[name]);
    usage[name] =
      (always * MONTH) / (5 * MINUTE) +
      (Math.max(0, daily - always) * MONTH) / DAY +
      (Math.max(0, rarely - daily) * MONTH) / HALF_A_KUBECONFIG;
  }
  return { usage, metrics: new Set([quiet, tidying, renewing].flatMap(({ metrics }) => metrics)).size };
}

function billOf({
  usage,
  metrics,
  alarms,
  secrets,
}: { usage: Usage } & Record<"metrics" | "alarms" | "secrets", number>) {
  const logBytes = usage.logBytes + usage.invocations * LOG_BYTES_PER_INVOCATION;
  return {
    secrets: secrets * PRICES.secret + usage.secretCalls * PRICES.secretCall,
    "Step Functions": usage.transitions * PRICES.transition,
    Lambda: usage.invocations * PRICES.invocation + secondsOnLambda(usage) * FUNCTION_GB * PRICES.gbSecond,
    "DynamoDB, S3":
      usage.readUnits * PRICES.readUnit +
      usage.writeUnits * PRICES.writeUnit +
      usage.objectReads * PRICES.objectRead +
      usage.objectWrites * PRICES.objectWrite,
    monitoring:
      alarms * PRICES.alarm + metrics * PRICES.metric + logBytes * PRICES.logByte + usage.events * PRICES.event,
  };
}
