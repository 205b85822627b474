import type { CommandSpec } from "../command.ts";

/** Every verb, under its heading in the help. Only the one that runs is loaded. */
export const VERBS: Record<string, Record<string, () => Promise<CommandSpec>>> = {
  "Write files:": {
    init: async () => (await import("./init.ts")).initCommand,
    schema: async () => (await import("./schema.ts")).schemaCommand,
  },
  "Change clusters:": {
    validate: async () => (await import("./validate.ts")).validateCommand,
    plan: async () => (await import("./plan.ts")).planCommand,
    apply: async () => (await import("./apply.ts")).applyCommand,
    approve: async () => (await import("./approve.ts")).approveCommand,
    reconcile: async () => (await import("./reconcile.ts")).reconcileCommand,
    delete: async () => (await import("./delete.ts")).deleteCommand,
    rollout: async () => (await import("./rollout.ts")).rolloutCommand,
  },
  "Look at clusters:": {
    get: async () => (await import("./get.ts")).getCommand,
    describe: async () => (await import("./describe.ts")).describeCommand,
    kubeconfig: async () => (await import("./kubeconfig.ts")).kubeconfigCommand,
    access: async () => (await import("./access.ts")).accessCommand,
    join: async () => (await import("./join.ts")).joinCommand,
    versions: async () => (await import("./versions.ts")).versionsCommand,
    import: async () => (await import("./import.ts")).importCommand,
  },
  "Take control in an incident:": {
    scale: async () => (await import("./scale.ts")).scaleCommand,
    pause: async () => (await import("./pause.ts")).pauseCommand,
    resume: async () => (await import("./resume.ts")).resumeCommand,
    cancel: async () => (await import("./cancel.ts")).cancelCommand,
  },
  "Look back, and go back:": {
    history: async () => (await import("./history.ts")).historyCommand,
    diff: async () => (await import("./diff.ts")).diffCommand,
    rollback: async () => (await import("./rollback.ts")).rollbackCommand,
  },
  "Back clusters up:": {
    backup: async () => (await import("./backup.ts")).backupCommand,
    restore: async () => (await import("./restore.ts")).restoreCommand,
  },
  "Store secrets:": {
    credential: async () => (await import("./credential.ts")).credentialCommand,
    secret: async () => (await import("./secret.ts")).secretCommand,
  },
  "Reach hosts:": {
    "ssh-key": async () => (await import("./ssh-key.ts")).sshKeyCommand,
    "host-key": async () => (await import("./host-key.ts")).hostKeyCommand,
  },
  "Connect to a service:": {
    context: async () => (await import("./context.ts")).contextCommand,
    whoami: async () => (await import("./whoami.ts")).whoamiCommand,
    doctor: async () => (await import("./doctor.ts")).doctorCommand,
    notify: async () => (await import("./notify.ts")).notifyCommand,
  },
  "Run on this machine:": {
    serve: async () => (await import("./serve.ts")).serveCommand,
    console: async () => (await import("./console.ts")).consoleCommand,
    demo: async () => (await import("./demo.ts")).demoCommand,
    completion: async () => (await import("./completion.ts")).completionCommand,
    __complete: async () => (await import("./completion.ts")).completeCommand,
  },
};

export async function loadVerbs(): Promise<Record<string, CommandSpec>> {
  const loaders = Object.values(VERBS).flatMap((group) => Object.entries(group));
  return Object.fromEntries(await Promise.all(loaders.map(async ([name, load]) => [name, await load()])));
}
