import { Duration, Stack } from "aws-cdk-lib";
import { Rule, RuleTargetInput, Schedule } from "aws-cdk-lib/aws-events";
import { SfnStateMachine } from "aws-cdk-lib/aws-events-targets";
import { type IQueue, Queue, QueueEncryption } from "aws-cdk-lib/aws-sqs";
import { DefinitionBody, StateMachine } from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import type { Definition, WorkerArns } from "../state-machines/asl.ts";
import { notifyDefinition } from "../state-machines/notify.ts";
import { reconcileDefinition } from "../state-machines/reconcile.ts";
import { rolloutDefinition } from "../state-machines/rollout.ts";
import { sweepDefinition } from "../state-machines/sweep.ts";
import { arnOf } from "./arn.ts";
import { acknowledge } from "./nag.ts";
import { allow, type MachineArns } from "./permissions.ts";

/** Functions start the machines that call them. Names that are known beforehand break that circle. */
export function machineArns(scope: Construct, deployment: string): MachineArns {
  const named = (machine: string): string => arnOf(scope, "states", "stateMachine", `${deployment}-${machine}`);
  return { reconcile: named("reconcile"), sweep: named("sweep"), rollout: named("rollout"), notify: named("notify") };
}

interface StateMachinesProps {
  deployment: string;
  /** Unversioned, so that an execution which outlives a redeploy carries on with the new code. */
  workers: WorkerArns;
  interval: Duration;
}

/** The state machines, and the schedule that starts the sweep. */
export class StateMachines extends Construct {
  readonly reconcile: StateMachine;
  readonly sweep: StateMachine;
  /** Takes what EventBridge could not deliver. */
  readonly deadLetters: IQueue;

  constructor(scope: Construct, id: string, { deployment, workers, interval }: StateMachinesProps) {
    super(scope, id);
    const machine = (name: string, definition: Definition): StateMachine => {
      const stateMachine = new StateMachine(this, name, {
        stateMachineName: `${deployment}-${name.toLowerCase()}`,
        definitionBody: DefinitionBody.fromString(Stack.of(this).toJsonString(definition)),
      });
      stateMachine.addToRolePolicy(allow("lambda", ["InvokeFunction"], Object.values(workers)));
      acknowledge(stateMachine, "SF1", "A Standard execution keeps its own history for 90 days, and the steps log.");
      acknowledge(
        stateMachine,
        "SF2",
        "Every log line carries the operation's ID, which is all that a trace would add.",
      );
      return stateMachine;
    };
    this.reconcile = machine("Reconcile", reconcileDefinition(workers));
    this.sweep = machine("Sweep", sweepDefinition(workers));
    machine("Rollout", rolloutDefinition(workers));
    machine("Notify", notifyDefinition(workers));

    this.deadLetters = new Queue(this, "DeadLetters", {
      encryption: QueueEncryption.SQS_MANAGED,
      enforceSSL: true,
      retentionPeriod: Duration.days(14),
    });
    acknowledge(this.deadLetters, "SQS3", "This is the dead-letter queue.");

    // A tick that is late is not worth delivering, since the next does the same work.
    const tick = { input: RuleTargetInput.fromObject({}), maxEventAge: interval, deadLetterQueue: this.deadLetters };
    new Rule(this, "Schedule", { schedule: Schedule.rate(interval), targets: [new SfnStateMachine(this.sweep, tick)] });
  }
}
