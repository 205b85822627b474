import type { KnownBlock, PlainTextElement } from "@slack/types";
import { listSome } from "../../../../schemas/values/words.ts";
import { shorten } from "../messages.ts";
import type { Detail, Message } from "../records.ts";

/** A text may have 3,000 characters, and escaping can make five of one. */
const LONGEST_TEXT = 3000;
const LONGEST_ESCAPE = "&amp;".length;
const MOST_NAMES = 30;

/** Other people's words go only into plain text, in which Slack looks for no mention or link. */
export function slackBody({ title, subjects, details }: Message, service: string): object {
  const others = subjects.filter((name) => !details.some(({ subject }) => subject === name));
  const blocks: KnownBlock[] = [
    { type: "section", text: { type: "mrkdwn", text: `*${title}*`, verbatim: true } },
    ...details.flatMap(blocksOf),
    ...(others.length > 0 ? [section(`Also: ${listSome(others, MOST_NAMES)}`)] : []),
    { type: "context", elements: [plain(`Slipway service ${service}`)] },
  ];
  return { text: title, blocks, unfurl_links: false, unfurl_media: false };
}

function blocksOf({ subject, message, remedy, command }: Detail): KnownBlock[] {
  return [
    section(`${subject}: ${message}`),
    ...(remedy ? [section(remedy)] : []),
    { type: "section", text: { type: "mrkdwn", text: `\`${command}\``, verbatim: true } },
  ];
}

const section = (text: string): KnownBlock => ({ type: "section", text: plain(text) });

function plain(raw: string): PlainTextElement {
  const whole = escapeControls(raw);
  const text = whole.length <= LONGEST_TEXT ? whole : escapeControls(shorten(raw, LONGEST_TEXT / LONGEST_ESCAPE));
  return { type: "plain_text", text, emoji: false };
}

function escapeControls(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
