// Programs, coloured, with their changes marked and their calls to skills as links.

import { h } from "dom";
import { skillLink } from "place";

const KEYWORDS = "and|as|assert|break|continue|def|elif|else|except|for|from|if|import|in|is|not|or"
  + "|pass|raise|return|try|while|True|False|None";
const TOKEN = new RegExp(
  `(?<comment>#.*)|(?<string>""".*?"""|"[^"]*"|'[^']*')|(?<keyword>\\b(?:${KEYWORDS})\\b)|\\w+|.`, "gs");
const DEEPEST_HANG = 12;
const CHANGES = { "+": "added", "-": "removed", " ": "" };

/** `lines` are [mark, text], the mark being one of `CHANGES`. Names in `skills` become links. */
export function listing(lines, skills) {
  const token = ({ 0: text, groups }) => {
    const kind = Object.keys(groups).find((name) => groups[name]);
    if (kind) return h(`span.${kind}`, {}, text);
    return skills.includes(text) ? skillLink(text) : text;
  };
  // A line that is too long goes on a little to the right of where it began.
  const hanging = (text) => `--hang: ${Math.min(text.search(/\S|$/), DEEPEST_HANG) + 2}ch`;
  return h("pre", {}, lines.map(([mark, text]) =>
    h(`div.${CHANGES[mark]}`, { style: hanging(text) }, [...text.matchAll(TOKEN)].map(token))));
}

export const unchanged = (source) => source.trimEnd().split("\n").map((line) => [" ", line]);

/** Mark a line of a listing as running, and scroll the listing to it. Removed lines are not counted. */
export function markLine(sheet, line) {
  sheet.querySelector(".running-line")?.classList.remove("running-line");
  const row = sheet.querySelectorAll(":scope > :not(.removed)")[line - 1];
  if (!row) return;
  row.classList.add("running-line");
  const isInView = row.offsetTop >= sheet.scrollTop && row.offsetTop + row.offsetHeight <= sheet.scrollTop + sheet.clientHeight;
  if (!isInView) sheet.scrollTop = row.offsetTop - sheet.clientHeight / 2;
}
