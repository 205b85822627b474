import { type Definition, task } from "./asl.ts";

/** Sees one of CloudFormation's requests through, so that no function runs while the service works. */
export function customResourceDefinition(functionArn: string): Definition {
  return {
    Comment: "Carries out a CloudFormation request for a Slipway resource",
    StartAt: "Advance",
    States: {
      Advance: task(functionArn, "advance", { next: "IsAnswered", onError: "GiveUp" }),
      IsAnswered: {
        Type: "Choice",
        Choices: [{ Variable: "$.waitSeconds", NumericGreaterThan: 0, Next: "Wait" }],
        Default: "Done",
      },
      Wait: { Type: "Wait", SecondsPath: "$.waitSeconds", Next: "Advance" },
      GiveUp: task(functionArn, "giveUp", { next: "Done" }),
      Done: { Type: "Succeed" },
    },
  };
}
