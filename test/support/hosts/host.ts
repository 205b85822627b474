import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { ApiIntercept, StandInApis } from "../stand-in/api.ts";
import { issueAged } from "../stand-in/certificates.ts";
import type { Network } from "../stand-in/network.ts";
import { type Owner, ownedFiles } from "../stand-in/owned-files.ts";
import { type Readiness, standInSettings } from "../stand-in/settings.ts";
import { type FileStates, FileSystem } from "./file-system.ts";
import { generateKeyPair } from "./keys.ts";
import { Services } from "./services.ts";
import { type Outcome, Shell, type User } from "./shell.ts";
import { type Listeners, LOOPBACK, SshServer } from "./ssh-server.ts";
import type { Flavour } from "./toolbox.ts";

type Verdict = "drop" | undefined;

/**
 * "drop" kills the connection: before the command runs, or after it ran but before any reply. A request to the host's
 * Kubernetes API comes as `METHOD PATH`.
 */
export type Intercept = (command: string, when: "before" | "after") => Verdict | Promise<Verdict>;

/** "crash" makes every start of k0s fail. The others keep the Node NotReady: at once, or from the next start. */
export type HostFault = "crash" | "not-ready" | "not-ready-after-restart";

export interface RunResult {
  code: number;
  stdout: string;
  stderr: string;
}

export interface Snapshot {
  files: FileStates;
  serviceStarts: number;
}

export interface HostIdentity extends Flavour {
  hostname: string;
  /** As `uname -m` prints it. */
  architecture: string;
  privateAddress: string;
  /** The ID in /etc/os-release. */
  osId: string;
}

/** What the hosts of one test share. */
export interface Surroundings {
  folder: string;
  toolboxFor(flavour: Flavour): string;
  network: Network;
  apis: StandInApis;
  owner: Owner | undefined;
  authorizedKey: string;
  readyAfter: Readiness;
  /** Lets everything happen that real hosts would have done in the background. */
  catchUp(): Promise<void>;
}

const GO_ARCHITECTURES: Record<string, string> = { x86_64: "amd64", aarch64: "arm64", armv7l: "arm" };

const PKI = "/var/lib/k0s/pki";

const SHELL_VARIABLES = ["HOST_UID", "OLDPWD", "PWD", "SHLVL", "USER", "_"];

export class LoopbackHost {
  readonly address = LOOPBACK;
  readonly hostname: string;
  /** What the host says of itself. Nothing listens there. */
  readonly privateAddress: string;
  /** Every command line that arrived over SSH, including dropped ones. */
  readonly commands: string[] = [];
  intercept?: Intercept;
  readonly listeners: Listeners;

  // Truly private, so that printing or comparing a host does not walk into sockets and processes.
  readonly #files: FileSystem;
  readonly #shell: Shell;
  readonly #services: Services;
  readonly #server: SshServer;
  readonly #environment: Record<string, string>;
  readonly #network: Network;
  readonly #processList: string;
  readonly #catchUp: () => Promise<void>;
  #isStopped = false;

  constructor(identity: HostIdentity, surroundings: Surroundings) {
    const { hostname, architecture, privateAddress } = identity;
    const { network, owner, readyAfter } = surroundings;
    const toolbox = surroundings.toolboxFor(identity);
    const root = join(surroundings.folder, privateAddress, "fs");
    const state = join(surroundings.folder, privateAddress, "state");
    const settingsFile = join(state, "stand-in.sh");
    const settings = standInSettings({
      root,
      network: network.folder,
      hostname,
      address: privateAddress,
      architecture: GO_ARCHITECTURES[architecture] ?? architecture,
      readyAfter,
    });
    ownedFiles(owner).write(settingsFile, settings);
    this.#processList = join(state, "processes");
    ownedFiles(owner).write(this.#processList, "");
    const environment = {
      PATH: `${root}/usr/local/bin:${toolbox}`,
      HOME: `${root}/root`,
      TMPDIR: `${root}/tmp`,
      LC_ALL: "C",
      K0S_STAND_IN_SETTINGS: settingsFile,
      HOST_ROOT: root,
      HOST_NAME: hostname,
      HOST_MACHINE: architecture,
      HOST_ADDRESS: privateAddress,
      HOST_SERVICES: state,
      HOST_PROCESSES: this.#processList,
    };

    this.hostname = hostname;
    this.privateAddress = privateAddress;
    this.#environment = environment;
    this.#network = network;
    this.#catchUp = surroundings.catchUp;
    this.#files = new FileSystem(root, toolbox, owner, identity);
    this.setAddresses(`eth0 ${privateAddress}`);
    this.#shell = new Shell(root, environment, owner);
    this.#services = new Services(state, this.#shell);
    const intercept: ApiIntercept = async (request, when) =>
      this.#isStopped ? "drop" : this.intercept?.(request, when);
    this.listeners = (target) => surroundings.apis.listenerAt(privateAddress, intercept, target);
    this.#server = new SshServer(surroundings.authorizedKey, (...request) => this.#execute(...request), this.listeners);
  }

  get port(): number {
    return this.#server.port;
  }

  /** "type base64" */
  get hostKey(): string {
    return this.#server.hostKey.publicKey;
  }

  read(path: string): string {
    return this.#files.read(path);
  }

  write(path: string, content: string | Buffer, mode?: number): void {
    this.#files.write(path, content, mode);
  }

  exists(path: string): boolean {
    return this.#files.exists(path);
  }

  /** Runs a script as root, as if at the console: it is neither logged nor intercepted. */
  async run(script: string, stdin: string | Buffer = ""): Promise<RunResult> {
    await this.#catchUp();
    const { code, stdout, stderr } = await this.#shell.run(script, "root", Readable.from([stdin]));
    return { code, stdout: stdout.toString(), stderr: stderr.toString() };
  }

  /** Every program that has run, with its arguments as `ps` would have shown them. Needs `recordProcesses`. */
  processes(): string {
    return readFileSync(this.#processList, "utf8");
  }

  /** The variables that the init system gave a service, such as k0sworker, when it last started. */
  serviceEnvironment(service: string): Record<string, string> {
    const given = this.#services
      .environment(service)
      .filter(([name, value]) => this.#environment[name] !== value && !SHELL_VARIABLES.includes(name));
    return Object.fromEntries(given.map(([name, value]) => [name, value.replaceAll(this.#files.root, "")]));
  }

  /** Two equal snapshots prove that nothing was written or restarted in between. */
  snapshot(): Snapshot {
    return { files: this.#files.states(), serviceStarts: this.#services.starts };
  }

  /** Also ends open connections, as reinstalling the machine would. */
  changeHostKey(): void {
    this.#server.changeHostKey();
  }

  /** As cloud-init does. From then on, sshd takes its key from that file whenever it is reloaded. */
  seed(hostKey: string, authorizedKeys: string[]): void {
    const spare = generateKeyPair();
    this.write("/run/spare-key", spare.privateKey);
    this.write("/run/spare-key.pub", `${spare.publicKey} root@${this.hostname}\n`);
    for (const path of ["/etc/ssh/ssh_host_ed25519_key", "/run/sshd-key"]) this.write(path, hostKey);
    this.#server.authorize(...authorizedKeys);
    this.#server.readHostKey = () => this.read("/run/sshd-key");
  }

  /** Replaces authorized_keys. */
  authorize(...publicKeys: string[]): void {
    this.#server.authorize(...publicKeys);
  }

  /** How many keys sshd has turned away. */
  get refusals(): number {
    return this.#server.refusals;
  }

  /** Closes or reopens the SSH port. k0s goes on running. */
  setReachable(reachable: boolean): Promise<void> {
    return reachable ? this.#server.open() : this.#server.close();
  }

  /** Without an argument, repairs the host. */
  setFault(fault?: HostFault): void {
    this.#network.setFault(`host-${this.privateAddress}`, fault);
  }

  /** Each is "DEVICE ADDRESS". The first has the default route. */
  setAddresses(...addresses: string[]): void {
    this.write("/etc/addresses", addresses.map((line) => `${line}\n`).join(""));
  }

  /** Lets a controller's certificates have that many milliseconds left, as time would. */
  ageCertificates(left: number): void {
    const authority = { cert: this.read(`${PKI}/ca.crt`), key: this.read(`${PKI}/ca.key`) };
    this.write(`${PKI}/server.crt`, issueAged(authority, left).cert);
    if (left <= 0) this.#network.setFault(`ended-${this.privateAddress}`, "");
  }

  async powerOff(): Promise<void> {
    await this.#server.close();
    await this.#services.shutDown();
  }

  /** Starts the services that `powerOff` stopped. */
  async powerOn(): Promise<void> {
    await this.#services.boot();
    await this.#server.open();
  }

  async retryCrashedServices(): Promise<void> {
    if (!this.#isStopped) await this.#services.retryCrashed();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([this.#server.close(), this.#shell.close()]);
  }

  async #execute(command: string, user: User, stdin: Readable): Promise<Outcome | "drop"> {
    this.commands.push(command);
    if ((await this.intercept?.(command, "before")) === "drop" || this.#isStopped) return "drop";
    await this.#catchUp();
    if (this.#isStopped) return "drop";
    const outcome = await this.#shell.run(command, user, stdin);
    return (await this.intercept?.(command, "after")) ?? outcome;
  }
}
