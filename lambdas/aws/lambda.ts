// A dynamic import of the package itself would put all of its commands in the bundle.
export { GetAccountSettingsCommand, InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
