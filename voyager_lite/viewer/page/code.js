// Programs, coloured, with their changes marked and their calls to skills as links.

import { h } from "dom";
import { skillLink } from "place";

const KEYWORDS = "and|as|assert|break|continue|def|elif|else|except|for|from|if|import|in|is|not|or"
  + "|pass|raise|return|try|while|True|False|None";
const TOKEN = new RegExp(
  `(?<comment>#.*)|(?<string>""".*?"""|"[^"]*"|'[^']*')|(?<keyword>\\b(?:${KEYWORDS})\\b)|\\w+|.`, "gs");
const CHANGES = { "+": "added", "-": "removed", " ": "" };

/** `lines` are [mark, text], the mark being one of `CHANGES`. Names in `skills` become links. */
export function listing(lines, skills) {
  const token = ({ 0: text, groups }) => {
    const kind = Object.keys(groups).find((name) => groups[name]);
    if (kind) return h(`span.${kind}`, {}, text);
    return skills.includes(text) ? skillLink(text) : text;
  };
  return h("pre", {}, lines.map(([mark, text]) =>
    h(`div.${CHANGES[mark]}`, {}, [...text.matchAll(TOKEN)].map(token))));
}

export const unchanged = (source) => source.trimEnd().split("\n").map((line) => [" ", line]);
