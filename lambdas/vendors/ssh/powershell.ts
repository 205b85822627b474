import type { Readable } from "node:stream";
import type { Output } from "./output.ts";
import { fillIn, readSections, SECTION, TIMED_OUT } from "./script.ts";

/** Source for Windows PowerShell 5.1. It can only be made by `ps`, so text from a spec never becomes a command. */
export class PowerShell {
  private constructor(readonly source: string) {}

  static of(literals: readonly string[], values: Part[]): PowerShell {
    const render = (part: Part): string => {
      if (part instanceof PowerShell) return part.source;
      if (Array.isArray(part)) return `@(${part.map(quote).join(", ")})`;
      if (typeof part === "boolean") return `$${part}`;
      return typeof part === "number" ? String(part) : quote(part);
    };
    return new PowerShell(fillIn(literals, values.map(render)));
  }
}

type Part = string | number | boolean | string[] | PowerShell;

/** Text becomes a string, a list an array, and another script stays as it is. */
export function ps(literals: TemplateStringsArray, ...values: Part[]): PowerShell {
  return PowerShell.of(literals.raw, values);
}

/** PowerShell takes the typographic single quotes for the plain one. */
function quote(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

/** Texts for a script to take with `Read-Text`. Secrets go this way: Windows may copy a script to its event log. */
export function asTexts(...texts: string[]): string {
  return texts.map((text) => Buffer.byteLength(text).toString(16).padStart(8, "0") + text).join("");
}

/**
 * Reads bytes, because PowerShell's own reading of its input goes through the console's code page. It takes only the
 * handle from the console's stream: under .NET Framework, that stream waits for ever on sshd's pipe once it is empty.
 */
const BOOTSTRAP = ps`
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'
  $console = [Console]::OpenStandardInput()
  $handle = $console.GetType().GetField('_handle', [Reflection.BindingFlags]'NonPublic, Instance').GetValue($console)
  $stdin = [IO.BinaryReader]::new([IO.FileStream]::new($handle, [IO.FileAccess]::Read))
  function Read-Text {
    $length = [Convert]::ToInt32([Text.Encoding]::ASCII.GetString($stdin.ReadBytes(8)), 16)
    $bytes = $stdin.ReadBytes($length)
    if ($bytes.Length -ne $length) { throw 'its input broke off' }
    [Text.Encoding]::UTF8.GetString($bytes)
  }
  . ([ScriptBlock]::Create((Read-Text)))`;

/** It means the same to cmd and to PowerShell, either of which may be the login's shell. */
export const POWERSHELL_LINE = `powershell.exe -NoProfile -NonInteractive -EncodedCommand ${Buffer.from(BOOTSTRAP.source, "utf16le").toString("base64")}`;

/**
 * The input for POWERSHELL_LINE: the script, and then its own input. The script answers with `Write-Section`, and
 * fails by throwing. A second thread ends it at its deadline, with the program in `$job.child`.
 */
export function inputFor(script: PowerShell, seconds: number, stdin: string | Readable): string | Readable {
  const whole = ps`
    function Write-Section([string]$name, [string]$text) {
      $encoded = [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($text))
      [Console]::Out.Write(${`\n${SECTION}`} + $name + [char]10 + $encoded)
    }
    $job = @{ status = 1; child = $null }
    $null = [PowerShell]::Create().AddScript({
      param($job)
      [Threading.Thread]::Sleep(${seconds * 1000})
      [Console]::Out.Write(${`\n${SECTION}late\n`})
      try { $job.child.Kill() } finally { [Environment]::Exit(${TIMED_OUT}) }
    }.ToString()).AddArgument($job).BeginInvoke()
    Write-Section 'output' ''
    try {
      $null = & {
        ${script}
      }
      $job.status = 0
    } catch {
      $fault = $_.Exception
      if ($fault -is [Management.Automation.MethodInvocationException]) { $fault = $fault.InnerException }
      Write-Section 'fault' $fault.Message
    }
    Write-Section 'status' $job.status
    [Environment]::Exit($job.status)`;
  const head = asTexts(whole.source);
  if (typeof stdin === "string") return head + stdin;
  stdin.unshift(Buffer.from(head));
  return stdin;
}

/**
 * Sections are in base64, which no code page changes. They also hold the outcome: a PowerShell that is the login's
 * shell turns every failing exit code into 1, and its standard error into XML.
 */
export function readAnswer(output: Output): Output & { sections: Map<string, string> } {
  const encoded = [...readSections(output.stdout.replaceAll("\r\n", "\n"))];
  const sections = new Map(encoded.map(([name, text]) => [name, Buffer.from(text, "base64").toString().trim()]));
  const code = sections.has("late") ? TIMED_OUT : Number(sections.get("status") || output.code || 1);
  return { ...output, sections, code, stderr: sections.get("fault") ?? output.stderr };
}
