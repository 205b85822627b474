import { expect, it } from "vitest";
import { findProgram } from "../../../support/hosts/toolbox.ts";
import { aK0sCluster } from "../../../support/specs.ts";
import { startWorld } from "../../../support/world.ts";
import { sshdOn } from "./sshd.ts";

it.for(["sh", "zsh", "fish", "tcsh"])("installs where the login shell is %s", async (name, { skip }) => {
  const shell = findProgram(name) ?? skip();
  const { api, fleet, hosts } = await startWorld({ hosts: 1 });
  hosts[0]!.write("/usr/local/bin/login-shell", `#!/bin/sh\nexec ${shell} "$@"`, 0o755);
  const { ssh } = await sshdOn(hosts[0]!, "login-shell");
  const awkward = "it's \\' \\\\ \\n !! !x \"$HOME\" `id` {a,b} * ~ é\\\n\n  # indented\n";
  const hooks = { apply: { before: [`cat >/etc/noted <<'END'\n${awkward}END`] } };

  const operation = await api.apply(aK0sCluster(fleet, [{ role: "single", ssh, hooks }]));
  expect(operation.state, operation.message).toBe("Succeeded");
  expect(hosts[0]!.read("/etc/noted")).toBe(awkward);
});

it.for([
  ["sudo: sorry, you must have a tty to run sudo", "Defaults:deploy !requiretty"],
  ["WARNING: Your password has expired.\nPassword change required but no TTY available.", "password of deploy"],
  ["sudo: Account or password is expired, reset your password and try again", "password of deploy"],
  ["sudo: a password is required", "without a password"],
] as const)("has a remedy for %j", async ([words, remedy]) => {
  const { api, fleet, hosts } = await startWorld({ hosts: 1 });
  hosts[0]!.write("/usr/local/bin/sudo", `#!/bin/sh\necho '${words}' >&2; exit 1`, 0o755);
  const { failure } = await api.preview(aK0sCluster(fleet, [{ role: "single", ssh: { user: "deploy" } }]));
  const [message, advice] = [expect.stringContaining(words), expect.stringContaining(remedy)];
  expect(failure).toMatchObject({ code: "NoRoot", message, remedy: advice });
});
