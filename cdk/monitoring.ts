import { Duration } from "aws-cdk-lib";
import {
  Alarm,
  type AlarmProps,
  AlarmStatusWidget,
  ComparisonOperator,
  Dashboard,
  GraphWidget,
  LogQueryWidget,
  Metric,
  TreatMissingData,
} from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import { Rule } from "aws-cdk-lib/aws-events";
import { SnsTopic } from "aws-cdk-lib/aws-events-targets";
import { type Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { ILogGroup } from "aws-cdk-lib/aws-logs";
import type { ITopic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import { acknowledge } from "./nag.ts";
import { topicKeyPermission } from "./permissions.ts";
import type { StateMachines } from "./workflows.ts";

const NEWS_FOR_PEOPLE = [
  ...["Failed", "Drifted", "Degraded", "AwaitingApproval", "Expiring", "Healing"].map((news) => `Resource ${news}`),
  ...["Halted", "AwaitingApproval", "AwaitingPromotion", "Expired"].map((news) => `Rollout ${news}`),
  "Access BreakGlass",
];
/** Three periods, because jitter in the schedule can leave two without a sweep. */
const SILENT_PERIODS = 3;

interface MonitoringProps {
  deployment: string;
  workflows: StateMachines;
  logs: ILogGroup;
  interval: Duration;
  topic: ITopic | undefined;
  dashboard: boolean;
}

/** Alarms, notifications and the dashboard. Each alarm has an entry, under its ID, in docs/operations/runbook.md. */
export class Monitoring extends Construct {
  readonly alarms: Alarm[];

  constructor(
    scope: Construct,
    id: string,
    { deployment, workflows, logs, interval, topic, dashboard }: MonitoringProps,
  ) {
    super(scope, id);
    const count = (metricName: string, period = Duration.minutes(5)): Metric =>
      new Metric({
        namespace: "Slipway",
        metricName,
        dimensionsMap: { service: deployment },
        statistic: "Sum",
        period,
      });
    const alarm = (name: string, meaning: string, props: Pick<AlarmProps, "metric"> & Partial<AlarmProps>): Alarm =>
      new Alarm(this, name, {
        alarmDescription: `${meaning} See ${name} in Slipway's runbook.`,
        threshold: 1,
        evaluationPeriods: 1,
        treatMissingData: TreatMissingData.NOT_BREACHING,
        ...props,
      });

    this.alarms = [
      alarm("FailedOperations", "An operation has failed.", { metric: count("OperationsFailed") }),
      alarm("SilentSweep", "Nothing is checking for drift or resuming abandoned work.", {
        metric: count("SweepsCompleted", interval),
        comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
        evaluationPeriods: SILENT_PERIODS,
        treatMissingData: TreatMissingData.BREACHING,
      }),
      alarm("FailedChecks", "Checks keep crashing, so some resources go unwatched.", {
        metric: count("ChecksFailed", interval),
        // One period without a tick does not end the alarm.
        evaluationPeriods: 2,
        datapointsToAlarm: 1,
      }),
      alarm("DeadLetters", "EventBridge could not deliver a tick or a notification.", {
        metric: workflows.deadLetters.metricApproximateNumberOfMessagesVisible(),
      }),
    ];

    if (topic) {
      for (const each of this.alarms) each.addAlarmAction(new SnsAction(topic));
      topic.masterKey?.grant(new ServicePrincipal("cloudwatch.amazonaws.com"), "kms:Decrypt", "kms:GenerateDataKey*");
      const rule = new Rule(this, "Notifications", {
        eventPattern: { source: ["slipway"], detailType: NEWS_FOR_PEOPLE, detail: { deployment: [deployment] } },
        // Through a role, because granting on the topic would replace the policy of one that exists already.
        targets: [new SnsTopic(topic, { authorizeUsingRole: true, deadLetterQueue: workflows.deadLetters })],
      });
      const role = rule.node.findChild("EventsRole") as Role;
      role.addToPolicy(topicKeyPermission(topic.topicArn));
      acknowledge(role, "IAM5", "The topic's key is not known here, so a condition names the topic instead.");
    }

    if (dashboard) {
      const graph = (title: string, ...left: Metric[]): GraphWidget => new GraphWidget({ title, left, width: 8 });
      const queryLines = [
        "fields @timestamp, resource, operationId, message, code",
        'filter level = "ERROR"',
        "sort @timestamp desc",
      ];
      new Dashboard(this, "Dashboard", {
        widgets: [
          [new AlarmStatusWidget({ alarms: this.alarms, width: 24 })],
          [
            graph("Operations", count("OperationsSucceeded"), count("OperationsFailed")),
            graph("Sweeps", count("SweepsCompleted"), count("ChecksFailed"), workflows.sweep.metricFailed()),
            graph("Time of an operation", workflows.reconcile.metricTime()),
          ],
          [new LogQueryWidget({ title: "Errors", logGroupNames: [logs.logGroupName], queryLines, width: 24 })],
        ],
      });
    }
  }
}
