// Guides: pages that the author writes, which registries list beside the reference.
import { basename } from "node:path";
import { blocks, marker } from "./markdown.js";

/** What the index says of a guide. */
export interface Guide {
  path: string;
  title: string;
  subcategory: string | undefined;
}

function split(text: string): { settings: string[]; body: string } {
  const [whole = "", settings = ""] = /^\s*---[ \t]*\n(.*?\n)?---[ \t]*(?:\n|$)/s.exec(text) ?? [];
  return { settings: settings.split("\n").filter(Boolean), body: text.slice(whole.length).trim() };
}

/** A one-line value of the front matter, with or without quotes. */
function setting(settings: string[], key: string): string | undefined {
  const value = settings
    .find((line) => line.startsWith(`${key}:`))
    ?.slice(key.length + 1)
    .trim();
  if (!value || /^[|>]/.test(value)) return undefined;
  if (value.startsWith("'")) return value.slice(1, -1).replaceAll("''", "'") || undefined;
  return (value.startsWith('"') ? value.slice(1, -1).replace(/\\(["\\])/g, "$1") : value) || undefined;
}

/** Its title is its `page_title`, or else its first heading, or else its file's name. */
export function readGuide(path: string, text: string): Guide {
  const { settings, body } = split(text);
  const heading = /^# +(.+?)\s*$/m.exec(body.replace(/^```.*?^```/gms, ""))?.[1];
  return {
    path,
    title: setting(settings, "page_title") ?? heading ?? basename(path, ".md"),
    subcategory: setting(settings, "subcategory"),
  };
}

/** The page for a guide's source, with the `page_title` that registries need. */
export function guidePage(path: string, text: string): string {
  const { settings, body } = split(text);
  const hasTitle = settings.some((line) => line.startsWith("page_title:"));
  const title = hasTitle ? [] : [`page_title: ${JSON.stringify(readGuide(path, text).title)}`];
  return `${blocks(["---", ...title, ...settings, "---"].join("\n"), marker, body)}\n`;
}
