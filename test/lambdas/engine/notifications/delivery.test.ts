import { randomBytes } from "node:crypto";
import { Webhook, WebhookAsymmetric } from "standardwebhooks";
import { expect, it } from "vitest";
import * as z from "zod";
import { readRecords, receiversIn as records } from "../../../../lambdas/engine/notifications/records.ts";
import { createStore } from "../../../../lambdas/engine/store/store.ts";
import { editPool } from "../../../support/by-hand.ts";
import { NOWHERE, runCli } from "../../../support/cli.ts";
import { HOUR, MINUTE } from "../../../support/clock.ts";
import { REF, withWeb } from "../../../support/digitalocean.ts";
import { worldWithCluster } from "../../../support/kubernetes/index.ts";
import { startReceiver, storeSecret, URL_TOKEN } from "../../../support/receivers.ts";
import { aMember, planRollout, rollOut } from "../../../support/rollouts.ts";
import { putInForce } from "../../../support/settings.ts";
import { aDoksCluster, pool } from "../../../support/specs.ts";
import { startWorld, type World } from "../../../support/world.ts";

const TICK = 5 * MINUTE;
const ROUTING_KEY = "r0ut1ngkeyr0ut1ngkeyr0ut1ngkey00";
const HOSTILE = "<!channel> <@U024BE7LH> <http://127.0.0.1:1|click> @here *bold* & \u202e";

const settled = ({ runtime }: World) => runtime.workflows.idle();
const receiversIn = async ({ api }: World) => (await api.ok("GET", "/v1/notifications/receivers")).items;
const slipway = ({ runtime }: World, ...args: string[]) =>
  runCli(args, { env: { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token } });

async function route(world: World, notify: object[], rest: object = {}) {
  await putInForce(world, { notify, ...rest });
  await settled(world);
}

function refuse({ digitalOcean }: World, method: string, status?: number, message = "No.") {
  digitalOcean.intercept = (request) =>
    status && request.method === method ? { status, body: { id: "refused", message } } : undefined;
}

// Written from PagerDuty's OpenAPI document for the Events API v2, with the lengths from its guide.
const alert = { routing_key: z.string().length(32), dedup_key: z.string().max(255) };
const pagerDutyEvent = z.union([
  z.strictObject({ ...alert, event_action: z.literal("resolve") }),
  z.strictObject({
    ...alert,
    event_action: z.literal("trigger"),
    client: z.string(),
    payload: z.strictObject({
      summary: z.string().min(1).max(1024),
      source: z.string().min(1),
      severity: z.enum(["critical", "error", "warning", "info"]),
      timestamp: z.iso.datetime(),
      class: z.string().optional(),
      custom_details: z.looseObject({}),
    }),
  }),
]);

// Written from Slack's Block Kit reference. Only verbatim markup without a control sequence may be other than plain.
const slackText = z.union([
  z.strictObject({ type: z.literal("plain_text"), text: z.string().regex(/^[^<>]{1,3000}$/), emoji: z.literal(false) }),
  z.strictObject({ type: z.literal("mrkdwn"), text: z.string().regex(/^[^<>@]{1,3000}$/), verbatim: z.literal(true) }),
]);
const slackBlock = z.union([
  z.strictObject({ type: z.literal("section"), text: slackText }),
  z.strictObject({ type: z.literal("context"), elements: z.array(slackText).min(1).max(10) }),
]);
const slackMessage = z.object({ text: z.string().regex(/^[^<>@]+$/), blocks: z.array(slackBlock).min(1).max(50) });

it("tells each type of receiver of a failure once, in its own format, and of the recovery", async () => {
  const world = await startWorld();
  const { api } = world;
  const [hook, shared, slack, pager, other] = await Promise.all(Array.from({ length: 5 }, startReceiver));
  const signingKey = `whsec_${randomBytes(32).toString("base64")}`;
  await route(world, [
    { to: "webhook", url: await storeSecret(api, "hook", `${hook.url}\n`), where: "env=prod" },
    { to: "webhook", url: shared.url.replace("//", "//me:p%40ss@"), signingKey },
    { to: "slack", url: slack.url },
    { to: "pagerduty", url: pager.url, routingKey: ROUTING_KEY, events: ["Failed"] },
    { to: "webhook", url: { secretRef: "hook" }, events: ["Failed"] },
    { to: "webhook", url: other.url, where: "env=dev" },
    { to: "webhook", url: other.url, events: ["Drifted"] },
  ]);

  refuse(world, "POST", 422, `${HOSTILE} ${"&".repeat(900)}`);
  for (let tries = 0; tries < 2; tries++) {
    await api.apply(aMember("shop"));
    // A tick outlasts the lease of a message that is still on its way, which would then be sent twice.
    await settled(world);
    await world.sweepAfter(TICK);
  }
  refuse(world, "POST");
  await api.apply(aMember("shop"));
  await settled(world);

  const [{ signature }] = await receiversIn(world);
  const verifier = new WebhookAsymmetric(signature.endpointId, [signature.publicKey]);
  const messages = hook.taken.map(({ text, headers }) => verifier.verify(text, headers as never));
  const detail = {
    subject: "doks/shop",
    labels: { env: "prod" },
    code: "DigitalOceanRefused",
    message: expect.stringContaining("<!channel>"),
    remedy: expect.stringContaining("apply it again"),
    command: "slipway describe doks/shop",
  };
  expect(messages).toMatchObject([
    { type: "incident.opened", data: { event: "Failed", title: "Failed: doks/shop", details: [detail] } },
    {
      type: "incident.resolved",
      data: { incident: hook.taken[0]!.body.data.incident, title: "Resolved: Failed: doks/shop" },
    },
  ]);
  expect(() => verifier.verify(`${hook.taken[0]!.text} `, hook.taken[0]!.headers as never)).toThrow("signature");
  expect(shared.taken.map(({ text, headers }) => new Webhook(signingKey).verify(text, headers as never))).toHaveLength(
    2,
  );
  expect(shared.taken[0]!.headers.authorization).toBe(`Basic ${btoa("me:p@ss")}`);

  const [posted] = slack.taken.map(({ body }) => JSON.stringify(slackMessage.parse(body)));
  expect([slack.taken.length, posted]).toEqual([2, expect.stringMatching(/&lt;!channel&gt;.*`slipway describe doks/)]);
  const [trigger, resolve, ...more] = pager.taken.map(({ body }) => pagerDutyEvent.parse(body));
  expect([trigger, more]).toMatchObject([{ routing_key: ROUTING_KEY, payload: { severity: "error" } }, []]);
  expect(resolve).toMatchObject({ event_action: "resolve", dedup_key: trigger!.dedup_key });
  expect(other.attempts).toEqual([]);

  const tested = await slipway(world, "notify", "test");
  expect([tested.code, tested.stdout]).toEqual([0, expect.stringMatching(/notify\[0, 4\] \(webhook\).*taken/)]);
  expect(pager.taken.slice(2).map(({ body }) => pagerDutyEvent.parse(body).event_action)).toEqual([
    "trigger",
    "resolve",
  ]);
  expect(slackMessage.parse(slack.taken[2]!.body).text).toBe("A test from Slipway");
  const everything = world.everythingButSecrets() + JSON.stringify(await receiversIn(world));
  for (const secret of [URL_TOKEN, ROUTING_KEY, signingKey.slice(6)]) expect(everything).not.toContain(secret);
});

it("follows a cluster through approval, ill health, a window, break-glass, expiry and deletion", async () => {
  const { world, cluster } = await worldWithCluster({ nodePools: [pool("web", 2)] });
  const { api } = world;
  const hook = await startReceiver();
  const notify = [{ to: "webhook", url: hook.url }];
  const newsAfter = async (work: Promise<unknown>) => work.then(() => settled(world)).then(hook.news);
  await route(world, notify);

  const awaiting = await api.apply(withWeb(2, { ttl: "8h", drift: "report" }));
  expect(await newsAfter(world.sweep())).toEqual([`Awaiting approval: ${REF}`]);
  const [node] = await cluster.nodeNames();
  await cluster.setNodeReady(node!, false);
  expect(await newsAfter(world.sweep())).toEqual([]);
  expect(await newsAfter(world.sweepAfter(TICK))).toEqual([`Degraded: ${REF}`]);
  await cluster.setNodeReady(node!, true);
  expect(await newsAfter(world.sweepAfter(TICK))).toEqual([`Resolved: Degraded: ${REF}`]);
  expect(await newsAfter(api.approve(awaiting))).toEqual([`Resolved: Awaiting approval: ${REF}`]);

  await route(world, notify, { windows: [{ opens: "0 0 29 2 *", for: "1h" }] });
  const smaller = withWeb(1, { ttl: "8h", drift: "report" });
  expect((await api.apply(smaller)).state).toBe("AwaitingWindow");
  expect(await newsAfter(world.sweep())).toEqual([]);
  const now = await api.request("PUT", `/v1/resources/${REF}?now=true`, smaller, { "Slipway-Message": "A fire" });
  await newsAfter(api.follow(now.body));
  expect(hook.attempts.at(-1)!.body).toMatchObject({
    type: "notice",
    data: { event: "WindowOverridden", details: [{ message: expect.stringMatching(/^tester .*: A fire$/) }] },
  });
  expect(await newsAfter(api.kubeconfig(REF))).toEqual([`Admin credential read: ${REF}`]);

  await editPool(world, "web", { count: 3 });
  expect(await newsAfter(world.sweepAfter(TICK))).toEqual([`Drifted: ${REF}`]);
  expect(await newsAfter(world.sweepAfter(6.5 * HOUR))).toEqual([`Expiring: ${REF}`]);
  await newsAfter(route(world, notify));
  expect((await newsAfter(world.sweepAfter(2 * HOUR))).sort()).toEqual([
    `Resolved: Drifted: ${REF}`,
    `Resolved: Expiring: ${REF}`,
  ]);
  expect(await newsAfter(world.sweepAfter(48 * HOUR))).toEqual([]);
  expect((await world.storage.table.list("notify/notices", "", undefined)).items).toEqual([]);
});

it("tells of a rollout's gate and halt, by the labels of the wave that it has stopped at", async () => {
  const world = await startWorld();
  const { api } = world;
  const [prod, staging] = await Promise.all([startReceiver(), startReceiver()]);
  const events = ["Halted", "AwaitingPromotion"];
  await route(world, [
    { to: "webhook", url: prod.url, where: "env=prod", events },
    { to: "webhook", url: staging.url, where: "env=staging", events },
  ]);
  const waves = [{ where: "env=staging" }, { gate: "manual" }];
  const { id } = await rollOut(api, {
    ...(await planRollout(
      api,
      ["staging", "shop"].map((name) => aMember(name)),
    )),
    waves,
  });
  await settled(world);
  expect(prod.taken[0]!.body.data.details[0].command).toBe(`slipway rollout promote ${id}`);
  refuse(world, "POST", 422);
  await rollOut(api, { wave: 2 }, `/v1/rollout-promotions/${id}`);
  await settled(world);
  await api.ok("POST", `/v1/rollouts/${id}/cancellation`);
  await settled(world);
  const headings = ["Awaiting promotion", "Halted", "Resolved: Awaiting promotion", "Resolved: Halted"];
  expect([prod.news().sort(), staging.news()]).toEqual([headings.map((each) => `${each}: rollout/${id}`), []]);
});

it("retries a dead receiver, which holds up nothing and shows in doctor, and lets go of a removed one", async () => {
  const world = await startWorld();
  const { api } = world;
  const [hanging, broken, pager] = await Promise.all([startReceiver(), startReceiver(), startReceiver()]);
  let release = (_status: number) => {};
  const hang = new Promise<number>((resolve) => {
    release = resolve;
  });
  hanging.answer = () => hang;
  broken.answer = () => 307;
  const notify = [
    { to: "webhook", url: hanging.url },
    { to: "webhook", url: broken.url },
    { to: "slack", url: `${NOWHERE}/${URL_TOKEN}` },
    { to: "slack", url: await storeSecret(api, "typo", `hooks.invalid/${URL_TOKEN}`) },
  ];
  await route(world, [...notify, { to: "pagerduty", url: pager.url, routingKey: ROUTING_KEY }]);

  refuse(world, "POST", 422);
  await api.apply(aDoksCluster());
  await expect.poll(() => [hanging.attempts.length > 0, pager.taken.length]).toEqual([true, 1]);
  expect([(await api.preview(aDoksCluster())).state, hanging.taken]).toEqual(["Succeeded", []]);
  release(200);
  await settled(world);

  expect(broken.attempts.length).toBeGreaterThanOrEqual(5);
  expect(new Set(broken.attempts.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
  const { code, stdout } = await slipway(world, "doctor", "-o", "json");
  expect([code, JSON.parse(stdout).filter(({ check }) => check === "notifications")]).toMatchObject([
    1,
    [
      { subject: "notify[0] (webhook)", status: "ok" },
      { status: "fault", message: "It answered with HTTP 307. It has 1 message waiting." },
      { status: "fault", code: "ReceiverUnreachable" },
      { status: "fault", remedy: "Replace it with: slipway secret set typo" },
      { status: "ok" },
    ],
  ]);
  expect(stdout + world.everythingButSecrets()).not.toContain(URL_TOKEN);

  broken.answer = () => 200;
  await world.sweepAfter(2 * TICK);
  expect(broken.news()).toEqual([`Failed: ${REF}`]);

  await api.delete("settings/default");
  await settled(world);
  expect(pager.taken.map(({ body }) => body.event_action)).toEqual(["trigger", "resolve"]);
  expect(broken.taken[0]!.body.data.details[0].message).toContain("no route sends it here");
  await world.sweepAfter(2 * HOUR);
  expect(await receiversIn(world)).toEqual([]);
});

it("lets other incidents pass a message that the receiver rejects", async () => {
  const world = await startWorld();
  const hook = await startReceiver();
  hook.answer = ({ body }) => (body.data.event === "AwaitingApproval" ? 422 : 200);
  await route(world, [{ to: "webhook", url: hook.url }]);
  await world.api.apply(withWeb(1, { ttl: "8h" }));
  await settled(world);
  refuse(world, "POST", 422);
  await world.api.apply(aMember("shop"));
  await settled(world);
  expect([hook.news(), await receiversIn(world)]).toMatchObject([["Failed: doks/shop"], [{ waitingMessages: 1 }]]);

  // Nor do such messages keep the queue full for good.
  const store = createStore(world.storage.table, world.storage.blobs, world.clock);
  const [first] = await readRecords(store);
  await records(store).update(first!.receiver.id, (record) => {
    const outbox = Array.from({ length: 50 }, (_, at) => ({ ...record!.outbox[0]!, id: `msg_${at}` }));
    return { ...record!, outbox };
  });
  refuse(world, "POST");
  await world.api.apply(aMember("shop"));
  for (let tick = 0; tick < 2; tick++) await world.sweepAfter(2 * TICK);
  expect(hook.news()).toEqual(["Resolved: Failed: doks/shop"]);
});

it("adds nothing to a full queue, and catches up once the receiver is back", async () => {
  const { world } = await worldWithCluster();
  const hook = await startReceiver();
  hook.answer = () => 503;
  await route(world, [{ to: "webhook", url: hook.url }]);
  for (let reads = 0; reads < 52; reads++) {
    await world.api.kubeconfig(REF);
    await settled(world);
    world.clock.advance(HOUR);
  }
  expect(await receiversIn(world)).toMatchObject([{ waitingMessages: 50 }]);
  hook.answer = () => 200;
  await world.sweepAfter(48 * HOUR);
  expect(hook.taken.flatMap(({ body }) => body.data.details)).toHaveLength(52);
});

it("stores nothing without a route", async () => {
  const world = await startWorld();
  await route(world, []);
  await world.api.apply(withWeb(1, { ttl: "8h" }));
  await world.sweep();
  expect(world.everythingButSecrets()).not.toContain('"pk":"notify/');
});
