import { execFileSync } from "node:child_process";

/** Tests run the CLI and the bundles as they ship, so they are built first. CI builds once for all suites. */
export default function build() {
  if (process.env.ALREADY_BUILT) return;
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
}
