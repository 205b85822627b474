/** DigitalOcean's own Python client, which shares nothing with ours. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { SIMULATOR_TOKEN, startDigitalOceanSimulator } from "../../../local/simulators/digitalocean/index.ts";

const PYTHON = process.env.MOTO_PYTHON;

const CLIENT = `
import json, sys, pydo
from azure.core.exceptions import HttpResponseError
from azure.core.pipeline.policies import HeadersPolicy

url, token = sys.argv[1:]
# Its own policy sends a token only over TLS.
do = pydo.Client(token, endpoint=url, authentication_policy=HeadersPolicy({"Authorization": f"Bearer {token}"}))

def refusal(call, *args):
    try:
        return call(*args)["id"]
    except HttpResponseError as error:
        return error.status_code

seen = {}
seen["price"] = next(size["price_monthly"] for size in do.sizes.list()["sizes"] if size["slug"] == "s-2vcpu-4gb")
image = do.images.get("ubuntu-24-04-x64")["image"]
key = do.ssh_keys.create({"name": "k", "public_key": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5"})["ssh_key"]
vpc = do.vpcs.create({"name": "n", "region": "fra1", "ip_range": "10.16.0.0/20"})["vpc"]["id"]
do.tags.create({"name": "edge"})
rules = {"name": "fw", "inbound_rules": [{"protocol": "tcp", "ports": "22", "sources": {"addresses": ["192.0.2.0/24"]}}]}
firewall = do.firewalls.create({**rules, "tags": ["edge"]})["firewall"]["id"]
seen["tagsAfterPut"] = do.firewalls.update(firewall, rules)["firewall"]["tags"]

order = {"region": "fra1", "size": "s-2vcpu-4gb", "image": image["id"], "ssh_keys": [key["fingerprint"]], "vpc_uuid": vpc}
made = [do.droplets.create({**order, "name": f"web-{n}", "tags": ["edge"]}) for n in range(3)]
ids = [each["droplet"]["id"] for each in made]
seen["create"] = do.droplet_actions.get(ids[0], made[0]["links"]["actions"][0]["id"])["action"]["status"]
page = do.droplets.list(tag_name="edge", per_page=2, page=2)
seen["page"] = [[each["name"], each["status"], each["networks"]["v4"][0]["ip_address"]] for each in page["droplets"]]
do.droplet_actions.post(ids[0], {"type": "power_off"})
seen["power"] = do.droplets.get(ids[0])["droplet"]["status"]
seen["volumes"] = do.droplets.list_associated_resources(ids[0])["volumes"]

rule = {"entry_protocol": "tcp", "entry_port": 6443, "target_protocol": "tcp", "target_port": 6443}
request = {"name": "lb", "region": "fra1", "vpc_uuid": vpc, "forwarding_rules": [rule], "droplet_ids": ids[:1]}
balancer = do.load_balancers.create(request)["load_balancer"]["id"]
do.load_balancers.add_droplets(balancer, {"droplet_ids": ids[1:]})
do.load_balancers.remove_droplets(balancer, {"droplet_ids": ids[:1]})
read = do.load_balancers.get(balancer)["load_balancer"]
seen["balancer"] = [read["status"], read["droplet_ids"] == ids[1:], read["health_check"]["protocol"]]
seen["members"] = do.vpcs.list_members(vpc)["meta"]["total"]
seen["inUse"] = refusal(do.vpcs.delete, vpc)

do.load_balancers.delete(balancer)
for each in ids:
    do.droplets.destroy(each)
seen["gone"] = refusal(do.droplets.get, ids[0])
do.firewalls.delete(firewall)
do.tags.delete("edge")
do.ssh_keys.delete(key["id"])
do.vpcs.delete(vpc)
print(json.dumps(seen))
`;

it.skipIf(!PYTHON)("lets pydo make, use and delete all that a cluster needs", async () => {
  const simulator = await startDigitalOceanSimulator({
    durations: { createDroplet: 0, dropletAction: 0, createBalancer: 0 },
  });
  onTestFinished(() => simulator.stop());
  const env = { NO_PROXY: "127.0.0.1" };
  const { stdout } = await promisify(execFile)(PYTHON!, ["-c", CLIENT, simulator.url, SIMULATOR_TOKEN], { env });
  expect(JSON.parse(stdout)).toEqual({
    price: 24,
    tagsAfterPut: [],
    create: "completed",
    page: [["web-2", "active", "10.16.0.4"]],
    power: "off",
    volumes: [],
    balancer: ["active", true, "http"],
    members: 4,
    inUse: 403,
    gone: "not_found",
  });
  expect(simulator.machineControls.inventory()).toEqual([]);
});
