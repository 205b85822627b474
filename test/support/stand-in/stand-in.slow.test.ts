import { X509Certificate } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { type FleetOptions, type LoopbackHost, standInBinary, startHosts } from "../hosts/index.ts";
import { sshExec } from "../hosts/ssh-client.ts";

const KUBECTL = "k0s kubectl --kubeconfig=/var/lib/k0s/pki/admin.conf --request-timeout=5s";
const NODE = "/api/v1/nodes/host-2";
const READYZ = `${KUBECTL} get --raw=/readyz`;

const config = (spec: object) => JSON.stringify({ apiVersion: "k0s.k0sproject.io/v1beta1", spec }, null, 2);
const decode = (token: string) => parse(gunzipSync(Buffer.from(token, "base64")).toString());

async function threeHosts(options: FleetOptions = { readyAfter: {} }) {
  const fleet = await startHosts(3, options);
  onTestFinished(fleet.stop);
  const [first, second, third] = fleet.hosts.map((host) => operate(host, fleet.privateKey));
  for (const host of fleet.hosts) host.write("/usr/local/bin/k0s", standInBinary(), 0o755);
  return { fleet, first: first!, second: second!, third: third! };
}

function operate(host: LoopbackHost, privateKey: string) {
  const attempt = (command: string, stdin?: string) =>
    sshExec({ host: host.address, port: host.port, username: "root", privateKey }, command, stdin);
  const run = async (command: string, stdin?: string) => {
    const result = await attempt(command, stdin);
    expect(result.code, `${command}\n${result.stderr}`).toBe(0);
    return result.stdout;
  };
  return {
    run,
    async refusal(command: string, stdin?: string) {
      const { code, stderr } = await attempt(command, stdin);
      expect(code, command).not.toBe(0);
      return stderr;
    },
    found: (flags = "") => run(`k0s install controller ${flags} && systemctl start k0scontroller`),
    token: (role: string) => run(`k0s token create --role=${role} --expiry=15m --data-dir=/var/lib/k0s`),
    join: (role: string, token: string, flags = "") =>
      run(`cat >/etc/token; k0s install ${role} --token-file /etc/token ${flags} && systemctl start k0s${role}`, token),
    journal: (role: string) => run(`journalctl -u k0s${role} -n 5 --no-pager -o cat`),
  };
}

describe("the stand-in k0s", () => {
  it("answers what k0sctl asks on a worker, for as long as the controller runs", async () => {
    const { first, second } = await threeHosts({ readyAfter: {}, hosts: [{}, { hostname: "worker" }, {}] });
    await first.found();
    await second.join("worker", await first.token("worker"));
    const kubectl = "k0s kubectl --kubeconfig=/var/lib/k0s/kubelet.conf";
    expect(await second.run(`${kubectl} get --raw=/version`)).toContain("gitVersion");
    expect(JSON.parse(await second.run(`${kubectl} get node worker -o json`)).metadata.name).toBe("worker");

    await first.run("systemctl stop k0scontroller");
    expect(await second.refusal(`${kubectl} get node worker -o json`)).toContain("refused");
  });

  it("forms a cluster of two controllers and a worker", async () => {
    const { fleet, first, second, third } = await threeHosts({ hosts: [{}, {}, { hostname: "Worker-A" }] });
    await first.found();
    expect(await first.refusal(READYZ)).toContain("refused");
    expect(await first.run(READYZ)).toBe("ok");
    await second.join("controller", await first.token("controller"));
    await third.join("worker", await first.token("worker"), "--kubelet-extra-args='--node-ip=10.0.0.13 --v=2'");

    expect(await first.run(`${KUBECTL} get nodes --no-headers`)).toMatch(/^worker-a +NotReady/);
    const { items } = JSON.parse(await first.run(`${KUBECTL} get nodes -o json`));
    expect(items[0].status.conditions).toContainEqual(expect.objectContaining({ type: "Ready", status: "True" }));
    expect(await third.refusal("k0s status -o json")).toContain("status.sock");
    expect(JSON.parse(await third.run("k0s status -o json")).Args).toEqual([
      "/usr/local/bin/k0s",
      "worker",
      "--kubelet-extra-args=--node-ip=10.0.0.13 --v=2",
      "--token-file=/etc/token",
    ]);
    expect(JSON.parse(await first.run("k0s etcd member-list")).members).toEqual({
      "host-1": "https://10.0.0.11:2380",
      "host-2": "https://10.0.0.12:2380",
    });
    const id = await first.run(`${KUBECTL} get namespace kube-system -o jsonpath={.metadata.uid}`);
    expect(fleet.clusters()).toMatchObject([{ id, nodes: [{ name: "worker-a", ready: true }], tokens: [{}, {}] }]);

    await third.run("systemctl stop k0sworker");
    expect(fleet.clusters()[0]!.nodes).toMatchObject([{ name: "worker-a", ready: false }]);
  });

  it("hands out a kubeconfig whose certificate the cluster's authority signed", async () => {
    const { first } = await threeHosts();
    await first.run("cat >/etc/k0s.yaml", config({ api: { externalAddress: "lb.test", sans: ["a.test"] } }));
    await first.found("-c /etc/k0s.yaml");
    const { clusters, users } = parse(await first.run("k0s kubeconfig admin"));
    const authority = new X509Certificate(atob(clusters[0].cluster["certificate-authority-data"]));
    const admin = new X509Certificate(atob(users[0].user["client-certificate-data"]));
    expect(clusters[0].cluster.server).toBe("https://lb.test:6443");
    expect(admin.verify(authority.publicKey)).toBe(true);
    expect(Date.parse(admin.validTo)).toBeGreaterThan(Date.now() + 364 * 86_400_000);
  });

  it("needs quorum to be ready and to manage tokens", async () => {
    const { first, second } = await threeHosts();
    await first.found();
    await second.join("controller", await first.token("controller"));
    await second.run("systemctl stop k0scontroller");
    for (const command of [READYZ, "k0s token create", "k0s token invalidate abcdef"]) await first.refusal(command);
    await second.run("rm /etc/token; systemctl start k0scontroller");
    expect(await first.run(READYZ)).toBe("ok");
  });

  it("founds a cluster for every controller without a token, until it is reset", async () => {
    const { fleet, first, second } = await threeHosts();
    await Promise.all([first.found(), second.found()]);
    expect(fleet.clusters()).toHaveLength(2);
    expect(await second.refusal("k0s reset")).toContain("please stop k0s before reset");
    await second.run("systemctl stop k0scontroller && k0s reset --data-dir=/var/lib/k0s");
    expect(fleet.clusters()).toHaveLength(1);
  });

  it("keeps a controller crashing until its token is good", async () => {
    const { fleet, first, second } = await threeHosts();
    await first.found();
    await second.join("controller", await first.token("worker"));
    expect(await second.run("systemctl is-active k0scontroller || true")).toBe("activating\n");
    expect(await second.journal("controller")).toContain("wrong token type");

    const expired = await first.token("controller");
    fleet.expireTokens();
    await second.run("cat >/etc/token", expired);
    expect(await second.journal("controller")).toContain("Unauthorized");

    await second.run("cat >/etc/token", await first.token("controller"));
    expect(await second.run(READYZ)).toBe("ok");
  });

  it("leaves a worker with a dead token active, and stuck until it is restarted", async () => {
    const { fleet, first, second } = await threeHosts();
    await first.found();
    const invalidated = await first.token("worker");
    await first.run(`k0s token invalidate ${decode(invalidated).users[0].user.token.split(".")[0]}`);
    await second.join("worker", invalidated);

    await second.run("cat >/etc/token; systemctl start k0sworker", await first.token("worker"));
    expect(await second.run("systemctl is-active k0sworker")).toBe("active\n");
    expect(fleet.clusters()[0]!.nodes).toEqual([]);
    await second.run("systemctl restart k0sworker");
    expect(fleet.clusters()[0]!.nodes).toMatchObject([{ name: "host-2", ready: true }]);
  });

  it("keeps a Node's cordon and taints over a restart, for kubectl and the API alike", async () => {
    const { fleet, first, second } = await threeHosts({ readyAfter: {}, staleNodes: true });
    await first.found();
    await second.join("worker", await first.token("worker"));
    const heartbeat = async () => JSON.stringify(fleet.kubernetes("GET", NODE).status);
    const before = await heartbeat();
    expect(before).toMatch(/"True".*"lastHeartbeatTime":"[\d-]+T[\d:]+Z"/);
    await first.run(`${KUBECTL} taint nodes host-2 a/b=c:NoExecute --overwrite`);
    fleet.kubernetes("PATCH", NODE, { spec: { unschedulable: true } });
    await second.run("systemctl stop k0sworker");
    expect(await heartbeat()).toBe(before);
    await second.run("systemctl start k0sworker");
    expect(await heartbeat()).not.toBe(before);
    expect(await first.run(`${KUBECTL} get nodes`)).toContain("Ready,SchedulingDisabled");
    expect(JSON.parse(await first.run(`${KUBECTL} get node host-2 -o json`)).spec).toEqual({
      taints: [{ key: "a/b", value: "c", effect: "NoExecute" }],
      unschedulable: true,
    });
    await first.run(`${KUBECTL} uncordon host-2 && ${KUBECTL} taint nodes host-2 a/b:NoExecute-`);
    expect(await first.refusal(`${KUBECTL} taint nodes host-2 a/b:NoExecute-`)).toContain("not found");
    expect(fleet.clusters()[0]!.nodes).toMatchObject([{ ready: true, unschedulable: false, taints: [] }]);
    expect(fleet.kubernetes("GET", NODE).spec).toEqual({});
    expect(fleet.clusters()[0]!.events).toContain("drain host-2");
    fleet.hosts[1]!.setFault("not-ready-after-restart");
    expect(await heartbeat()).toContain("True");
    await second.run("systemctl restart k0sworker");
    expect(await heartbeat()).toContain("False");
  });

  it("loses a worker with the controller that it talks to, and records a loss of quorum", async () => {
    const { fleet, first, second, third } = await threeHosts();
    await first.found();
    await second.join("controller", await first.token("controller"));
    await third.join("worker", await first.token("worker"));
    await fleet.hosts[0]!.powerOff();
    await fleet.hosts[0]!.powerOn();
    await second.run("k0s etcd leave --peer-address 10.0.0.11");
    fleet.kubernetes("DELETE", "/apis/autopilot.k0sproject.io/v1beta2/controlnodes/host-1");
    await first.run("systemctl stop k0scontroller");
    expect(await second.run(`${KUBECTL} get nodes`)).toContain("NotReady");
    expect(fleet.clusters()).toMatchObject([{ controlNodes: ["host-2"], nodes: [{ ready: false }] }]);
    expect(fleet.clusters()[0]!.events.slice(3).join()).toBe(
      "stop host-1 quorum-lost,start host-1,leave 10.0.0.11,delete-controlnode host-1,stop host-1",
    );
    await third.run("sed -i.old s/10.0.0.11/10.0.0.12/ /var/lib/k0s/kubelet.conf && systemctl restart k0sworker");
    expect(fleet.clusters()).toMatchObject([{ nodes: [{ ready: true }] }]);
  });

  it("restores a backup on a host that never saw the cluster", async () => {
    const [source, target] = await Promise.all([threeHosts(), threeHosts()]);
    await source.first.run("cat >/etc/k0s.yaml", config({}));
    await source.first.found("-c /etc/k0s.yaml --enable-dynamic-config");
    source.fleet.kubernetes("POST", "/api/v1/namespaces", { metadata: { name: "kept" } });
    const archive = await source.first.run("k0s backup --save-path=- | base64");
    const restore = "k0s restore --config-out=/etc/old.yaml /tmp/backup";
    expect(await target.second.run(`base64 -d >/tmp/backup; ${restore} && cat /etc/old.yaml`, archive)).toBe(
      config({}),
    );
    expect(await target.second.refusal(restore)).toContain("not empty");
    await target.second.found();
    expect(target.fleet.clusters()).toMatchObject([
      {
        id: source.fleet.clusters()[0]!.id,
        members: [{ name: "host-2", running: true }],
      },
    ]);
    expect(target.fleet.kubernetes("GET", "/api/v1/namespaces/kept")).toBeDefined();
  });

  it.each([
    ["k0s install controller", "Init already exists"],
    ["k0s install worker --enable-worker", "unknown flag: --enable-worker"],
    ["k0s install controller --force --config=/etc/missing.yaml", "no such file"],
    ["k0s token create --role=worker", "cannot join into a single node cluster"],
    ["k0s etcd member-list", "wrong storage type: kine"],
    [`${KUBECTL} get node stranger -o json`, "NotFound"],
  ])("refuses `%s` on a single node", async (command, reason) => {
    const { first } = await threeHosts();
    await first.found("--single");
    expect(await first.refusal(command)).toContain(reason);
  });

  it.each([
    [config({ netwrok: {} }), 'unknown field "netwrok"'],
    [config({ api: { address: "example.test" } }), "invalid IP address"],
    ["spec:\n  api:\n    sans:\n    - a.test\n  network:\n    provider: flannel\n", "Unsupported value"],
  ])("refuses an invalid config (%#)", async (text, reason) => {
    const { first } = await threeHosts();
    expect(await first.refusal("k0s config validate --config=-", text)).toContain(reason);
  });
});
