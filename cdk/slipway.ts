import { CfnOutput, Duration, Names, Stack, Token } from "aws-cdk-lib";
import type { IAlarm } from "aws-cdk-lib/aws-cloudwatch";
import type { Connections } from "aws-cdk-lib/aws-ec2";
import { Policy } from "aws-cdk-lib/aws-iam";
import { Construct } from "constructs";
import * as z from "zod";
import { canonical } from "../schemas/values/ranges.ts";
import { arnVariable, MACHINES_FUNCTION, perWorker, SSH_SOURCES, WORKER_NAMES, WORKERS } from "../schemas/workers.ts";
import { addFunction, addMachinesFunction } from "./functions.ts";
import { addGateway } from "./gateway.ts";
import { Guard } from "./guard.ts";
import { Monitoring } from "./monitoring.ts";
import { allow, keyPermission } from "./permissions.ts";
import { addPolicies, type SlipwayPolicies } from "./policies.ts";
import type { SlipwayProps } from "./props.ts";
import { Storage } from "./storage.ts";
import { TakeUp } from "./take-up.ts";
import { machineArns, StateMachines } from "./workflows.ts";

/** The alarm on a silent sweep watches three intervals, and must see them inside a day. */
const LONGEST_INTERVAL_MINUTES = 8 * 60;

function checkSshSources({ sshSources = [], vpc }: SlipwayProps): void {
  if (sshSources.length > 0 && !vpc)
    throw new Error("Slipway's sshSources needs a vpc. Outside one, the address changes.");
  const isSource = (text: string): boolean =>
    z.union([z.ipv4(), z.cidrv4()]).safeParse(text).success && text === canonical(text);
  const wrong = sshSources.find((each) => !Token.isUnresolved(each) && !isSource(each));
  if (wrong !== undefined)
    throw new Error(
      `Slipway's sshSources must be IPv4 addresses, or ranges without host bits, and "${wrong}" is neither.`,
    );
}

/** A whole Slipway service: the API, the workers, the state machines, the storage, the schedule and the alarms. */
export class Slipway extends Construct {
  /** The API's URL, for SLIPWAY_ENDPOINT. */
  readonly endpoint: string;
  readonly policies: SlipwayPolicies;
  readonly alarms: IAlarm[];
  /** The SSH worker's security group, for hosts to let in. There is one only with `vpc`. */
  readonly sshConnections: Connections | undefined;

  constructor(scope: Construct, id: string, props: SlipwayProps = {}) {
    super(scope, id);
    const { schedule: interval = Duration.minutes(5), topic, dashboard = false } = props;
    const minutes = interval.toMinutes({ integral: false });
    if (!Number.isInteger(minutes) || minutes < 1 || minutes > LONGEST_INTERVAL_MINUTES) {
      throw new Error("Slipway's schedule must be a whole number of minutes, from 1 minute to 8 hours.");
    }
    if (props.vpcSubnets && !props.vpc) throw new Error("Slipway's vpcSubnets needs a vpc.");
    if (props.ipv6 && !props.vpc) throw new Error("Slipway's ipv6 needs a vpc.");
    checkSshSources(props);
    if (props.bucket && !props.table) throw new Error("Slipway's bucket needs the table that was used with it.");

    const deployment = Names.uniqueResourceName(this, { maxLength: 70, separator: "-", allowedSpecialCharacters: "-" });
    const storage = new Storage(this, "Storage", props);
    const context = { deployment, storage, machines: machineArns(this, deployment), props };
    const functions = perWorker((worker) => addFunction(this, worker, context));
    const workers = perWorker((worker) => functions[worker].lambda.functionArn);
    const workflows = new StateMachines(this, "Workflows", { deployment, workers, interval });
    const handler = addFunction(this, "api", context);
    // The API asks a worker for whatever needs a way into a cluster.
    handler.role.addToPolicy(allow("lambda", ["InvokeFunction"], Object.values(workers)));
    for (const worker of WORKER_NAMES) handler.lambda.addEnvironment(arnVariable(worker), workers[worker]);
    const machines = addMachinesFunction(this, context);
    functions.ssh.role.addToPolicy(allow("lambda", ["InvokeFunction"], [machines.lambda.functionArn]));
    functions.ssh.lambda.addEnvironment(MACHINES_FUNCTION.variable, machines.lambda.functionArn);
    if (props.sshSources?.length) functions.ssh.lambda.addEnvironment(SSH_SOURCES, props.sshSources.join());
    const api = addGateway(this, deployment, handler.lambda, storage.accessLogs);

    const rolesThatUse = (folder: "backups" | "uploads"): string[] =>
      WORKER_NAMES.filter((worker) => WORKERS[worker].bucket[folder]).map((worker) => functions[worker].role.roleArn);
    storage.closeFolder("backups", [...rolesThatUse("backups"), ...(props.backupReaders ?? [])]);
    storage.closeFolder("uploads", [...rolesThatUse("uploads"), handler.role.roleArn]);
    const all = [...Object.values(functions), handler, machines];
    const guard = new Guard(this, "Guard", { ...props, sshWorker: functions.ssh.lambda, logs: storage.logs });
    storage.changeOnlyAfter(guard);
    for (const { lambda, role } of all) for (const part of [lambda, role]) part.node.addDependency(guard);
    if (props.kmsKey) {
      // Apart from the roles' other rights, which name the table and the bucket and so can only follow them.
      const statements = [keyPermission(props.kmsKey, Stack.of(this).region)];
      const policy = new Policy(this, "KeyPolicy", { roles: all.map(({ role }) => role), statements });
      policy.node.addDependency(guard);
      storage.changeOnlyAfter(policy);
    }
    if (props.table) {
      const takeUp = new TakeUp(this, "TakeUp", storage, props);
      takeUp.node.addDependency(guard);
      // Not the roles themselves, which the bucket's policy names.
      for (const { lambda, role } of all) {
        for (const part of [lambda, role.node.findChild("DefaultPolicy")]) part.node.addDependency(takeUp);
      }
    }

    this.endpoint = api.apiEndpoint;
    this.policies = addPolicies(this, api);
    this.alarms = new Monitoring(this, "Monitoring", {
      deployment,
      workflows,
      logs: storage.logs,
      interval,
      topic,
      dashboard,
    }).alarms;
    this.sshConnections = props.vpc && functions.ssh.lambda.connections;
    // The CLI knows this output by its description.
    new CfnOutput(this, "Endpoint", { value: this.endpoint, description: "Slipway endpoint" });
  }
}
