/** The envelopes of WS-Management: [MS-WSMV] 3.1.4.1. */
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { Fault } from "./errors.ts";

const SOAP = "http://www.w3.org/2003/05/soap-envelope";
const ADDRESSING = "http://schemas.xmlsoap.org/ws/2004/08/addressing";
const WSMAN = "http://schemas.dmtf.org/wbem/wsman/1/wsman.xsd";
const IDENTITY = "http://schemas.dmtf.org/wbem/wsman/identity/1/wsmanidentity.xsd";
export const TRANSFER = "http://schemas.xmlsoap.org/ws/2004/09/transfer";
export const SHELL = "http://schemas.microsoft.com/wbem/wsman/1/windows/shell";

/** The lowest default of any Windows. */
const REPLY_BYTES = 150 * 1024;
const REASON_SHOWN = 1000;

export const IDENTIFY = `<s:Envelope xmlns:s="${SOAP}" xmlns:i="${IDENTITY}"><s:Header/><s:Body><i:Identify/></s:Body></s:Envelope>`;

export interface Message {
  action: string;
  resource: string;
  shellId?: string;
  options?: Record<string, string>;
  /** XML, in which `rsp` is the shell's namespace. */
  body?: string;
  /** After this the service answers with a fault. */
  seconds: number;
}

export function escaped(text: string): string {
  return text.replace(/[<>&"\r\n\t]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function envelopeOf(to: URL, id: string, message: Message): string {
  const { action, resource, shellId, options = {}, body = "", seconds } = message;
  const optionList = Object.entries(options).map(([name, value]) => `<w:Option Name="${name}">${value}</w:Option>`);
  return [
    `<s:Envelope xmlns:s="${SOAP}" xmlns:a="${ADDRESSING}" xmlns:w="${WSMAN}" xmlns:rsp="${SHELL}"><s:Header>`,
    `<a:To>${escaped(to.href)}</a:To>`,
    `<a:ReplyTo><a:Address s:mustUnderstand="true">${ADDRESSING}/role/anonymous</a:Address></a:ReplyTo>`,
    `<a:Action s:mustUnderstand="true">${action}</a:Action>`,
    `<a:MessageID>${id}</a:MessageID>`,
    `<w:ResourceURI s:mustUnderstand="true">${resource}</w:ResourceURI>`,
    `<w:MaxEnvelopeSize s:mustUnderstand="true">${REPLY_BYTES}</w:MaxEnvelopeSize>`,
    `<w:OperationTimeout>PT${seconds}S</w:OperationTimeout>`,
    '<w:Locale xml:lang="en-US" s:mustUnderstand="false"/>',
    shellId ? `<w:SelectorSet><w:Selector Name="ShellId">${escaped(shellId)}</w:Selector></w:SelectorSet>` : "",
    optionList.length > 0 ? `<w:OptionSet>${optionList.join("")}</w:OptionSet>` : "",
    `</s:Header><s:Body>${body}</s:Body></s:Envelope>`,
  ].join("");
}

/** Gives nothing for what is not XML. The parser reads no DTD, and so expands no entity. */
export function parseEnvelope(body: Buffer): XmlElement | undefined {
  try {
    return parseXml(body.toString()).root ?? undefined;
  } catch {
    return undefined;
  }
}

/** The elements at a path of names. No two that are read differ only by their namespace. */
export function elementsAt(parent: XmlElement, ...path: string[]): XmlElement[] {
  const childrenNamed = (name: string, { children }: XmlElement): XmlElement[] =>
    children.filter((child): child is XmlElement => child instanceof XmlElement && localName(child.name) === name);
  return path.reduce((found, name) => found.flatMap((element) => childrenNamed(name, element)), [parent]);
}

export function textAt(parent: XmlElement, ...path: string[]): string {
  return elementsAt(parent, ...path)[0]?.text.trim() ?? "";
}

export function faultIn(envelope: XmlElement): Fault | undefined {
  const [fault] = elementsAt(envelope, "Body", "Fault");
  if (fault === undefined) return undefined;
  const [detail] = elementsAt(fault, "Detail", "WSManFault");
  const subcode = localName(textAt(fault, "Code", "Subcode", "Value"));
  const reason = detail?.text.trim() || textAt(fault, "Reason", "Text") || subcode;
  return new Fault(reason.replace(/\s+/g, " ").slice(0, REASON_SHOWN), subcode, Number(detail?.attributes.Code));
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}
