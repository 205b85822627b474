/** Hetzner's own client, to show that the simulator and the driver do not merely share a mistake. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { HETZNER_TOKEN, startHetznerSimulator } from "../../local/simulators/hetzner/index.ts";

const PYTHON = process.env.MOTO_PYTHON;

const CLIENT = `
import base64, json, sys
from hcloud import APIException, Client
from hcloud.firewalls import FirewallResource, FirewallResourceLabelSelector, FirewallRule
from hcloud.load_balancers import LoadBalancerHealthCheck, LoadBalancerService, LoadBalancerTarget
from hcloud.networks import NetworkSubnet

client = Client(api_endpoint=sys.argv[1], token=sys.argv[2], poll_interval=0.01)
seen = {}

def finish(*actions):
    for action in actions:
        action.wait_until_finished()

def refusal(call):
    try:
        call()
    except APIException as error:
        return error.code

location = client.locations.get_by_name("fsn1")
size = client.server_types.get_by_name("cpx22")
image = client.images.get_by_name_and_architecture("ubuntu-24.04", size.architecture)
seen["sold in"] = [each.location.name for each in size.locations]

blob = base64.b64encode(b"\\0\\0\\0\\x0bssh-ed25519\\0\\0\\0 " + bytes(32)).decode()
key = client.ssh_keys.create("key", f"ssh-ed25519 {blob}")
subnet = NetworkSubnet("10.16.0.0/24", "cloud", location.network_zone)
network = client.networks.create("network", "10.16.0.0/20", subnets=[subnet])
group = client.placement_groups.create("group", "spread").placement_group
selected = [FirewallResource("label_selector", label_selector=FirewallResourceLabelSelector("role=web"))]
made = client.firewalls.create("firewall", resources=selected)
firewall = made.firewall
finish(*made.actions)
finish(*firewall.set_rules([FirewallRule("in", "tcp", ["192.0.2.0/24"], port="22")]))

def create(name, **more):
    return client.servers.create(name, size, image, location=location, networks=[network], placement_group=group, **more)

web = create("web", ssh_keys=[key], firewalls=[firewall], labels={"role": "web"}, user_data="#cloud-config")
other = create("other")
finish(web.action, *web.next_actions, other.action)
seen["has a root password"] = [each.root_password is not None for each in (web, other)]
[server] = client.servers.get_all(label_selector="role=web")
seen["server"] = [server.status, server.location.name, server.private_net[0].ip, server.placement_group.name]
seen["its rules"] = [rule.port for rule in server.public_net.firewalls[0].firewall.rules]
second = client.servers.get_list(page=2, per_page=1)
seen["second page"] = [second.servers[0].name, second.meta.pagination.next_page]

check = LoadBalancerHealthCheck("tcp", 6443, interval=3, timeout=2, retries=2)
services = [LoadBalancerService("tcp", 6443, 6443, proxyprotocol=False, health_check=check)]
kind = client.load_balancer_types.get_by_name("lb11")
made = client.load_balancers.create("balancer", kind, services=services, location=location, network=network)
balancer, target = made.load_balancer, LoadBalancerTarget("server", server=server, use_private_ip=True)
finish(made.action)
finish(balancer.add_target(target))
balancer.reload()
seen["targets"] = [[each.server.name, each.health_status[0].status] for each in balancer.targets]

calls = [lambda: create("web"), lambda: balancer.add_target(target), firewall.delete, lambda: client.servers.get_by_id(1)]
seen["refusals"] = [refusal(call) for call in calls]
seen["power"] = []
for switch in (server.power_off, server.power_on, server.reset):
    finish(switch())
    seen["power"].append(client.servers.get_by_id(server.id).status)

finish(balancer.remove_target(target))
finish(balancer.delete().action)
finish(server.delete(), other.server.delete())
finish(*firewall.remove_from_resources(selected))
for each in (firewall, group, network, key):
    each.delete()
print(json.dumps(seen))
`;

it.skipIf(!PYTHON)("lets hcloud make, change and delete all that a cluster needs", async () => {
  // Each look at the clock moves it on, so an action takes a few polls.
  let looks = 0;
  const simulator = await startHetznerSimulator({ now: () => Date.UTC(2026, 0, 1) + 500 * looks++ });
  onTestFinished(() => simulator.stop());

  const { stdout } = await promisify(execFile)(PYTHON!, ["-c", CLIENT, simulator.apiUrl, HETZNER_TOKEN], {
    env: { NO_PROXY: "*" },
  });
  expect(JSON.parse(stdout)).toEqual({
    "sold in": ["fsn1", "nbg1", "hel1"],
    "has a root password": [false, true],
    server: ["running", "fsn1", "10.16.0.2", "group"],
    "its rules": ["22"],
    "second page": ["other", null],
    targets: [["web", "healthy"]],
    refusals: ["uniqueness_error", "target_already_defined", "resource_in_use", "not_found"],
    power: ["off", "running", "running"],
  });
  expect(simulator.machineControls.inventory()).toEqual([]);
});
