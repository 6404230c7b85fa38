// Points a module's requirements at the replacements, and changes nothing else in its files.
import { join } from "node:path";
import { type ConfigFile, impliedSource, requirements, sourceOf, undeclaredNames } from "./module.js";
import { type Edit, type Entry, edited, type Span, select } from "./syntax.js";

export interface Target {
  address: string;
  constraint: string;
}

export type FindTarget = (source: string) => Target | undefined;

export interface FileChange {
  path: string;
  /** Undefined for a new file. */
  before: string | undefined;
  after: string;
}

const addedFile = "terrasmith-providers.tf";

const quoted = ({ start, end }: Span, value: string): Edit => ({ start, end, text: `"${value}"` });

function member({ json }: Pick<ConfigFile, "json">, name: string, value: string): string {
  return json ? `"${name}": ${value}` : `${name} = ${value}`;
}

function requirement(file: Pick<ConfigFile, "json">, { address, constraint }: Target): string {
  return `{ ${member(file, "source", `"${address}"`)}, ${member(file, "version", `"${constraint}"`)} }`;
}

/** Adds members at the start of a body, in the layout that it has. */
function prepend(file: ConfigFile, { value, children }: Entry, members: string[], isBlock: boolean): Edit[] {
  const start = file.text.indexOf("{", value.start) + 1;
  const newline = file.text.includes("\r\n") ? "\r\n" : "\n";
  const lineBreak = /\n[ \t]*(?=\S)/.exec(file.text.slice(start, value.end))?.[0];
  const at = (start: number, text: string): Edit => ({ start, end: start, text });
  const first = children[0]?.start;

  if (isBlock && !file.json && !lineBreak) {
    // A block on one line may hold only one argument.
    const lines = members.map((text) => `${newline}    ${text}`).join("");
    const closing = at(value.end - 1, `${first === undefined ? lines : ""}${newline}  `);
    return first === undefined ? [closing] : [{ start, end: first, text: `${lines}${newline}    ` }, closing];
  }
  const gap = lineBreak ? newline + lineBreak.slice(1) : " ";
  const separator = file.json || !lineBreak ? `,${gap}` : gap;
  if (first !== undefined) return [at(first, members.map((text) => text + separator).join(""))];
  return [at(value.end - 1, members.join(separator) + gap)];
}

function editRequirement(file: ConfigFile, entry: Entry, target: Target): Edit[] {
  // The form from before Terraform 0.13, a bare constraint.
  if (entry.literal !== undefined || entry.children.length === 0) {
    return [{ ...entry.value, text: requirement(file, target) }];
  }
  const [source] = select(entry.children, "source");
  return [
    ...(source
      ? [quoted(source.value, target.address)]
      : prepend(file, entry, [member(file, "source", `"${target.address}"`)], false)),
    ...select(entry.children, "version").map(({ value }) => quoted(value, target.constraint)),
  ];
}

export function retarget(folder: string, files: readonly ConfigFile[], find: FindTarget): FileChange[] {
  const undeclared = undeclaredNames(files).flatMap((name) => {
    const target = find(impliedSource(name));
    return target ? { name, target } : [];
  });
  const targets = new Map(undeclared.map(({ name, target }) => [name, target]));
  const edits = new Map(files.map((file): [ConfigFile, Edit[]] => [file, []]));

  for (const [file, list] of edits) {
    for (const entry of requirements(file)) {
      const target = find(sourceOf(entry));
      if (!target) continue;
      targets.set(entry.name, target);
      list.push(...editRequirement(file, entry, target));
    }
  }
  for (const [file, list] of edits) {
    for (const [name, { constraint }] of targets) {
      list.push(
        ...select(file.entries, "provider", name, "version").map(({ value }) => quoted(value, constraint)),
      );
    }
  }

  const added: FileChange[] = [];
  if (undeclared.length > 0) {
    const members = (file: Pick<ConfigFile, "json">): string[] =>
      undeclared.map(({ name, target }) => member(file, name, requirement(file, target)));
    // A module may have only one such block, apart from overrides.
    const [home] = files
      .filter(({ path }) => !/[/_]override\.(tf|tofu)(\.json)?$/.test(path))
      .flatMap((file) =>
        select(file.entries, "terraform", "required_providers").map((block) => ({ file, block })),
      );
    if (home) edits.get(home.file)?.push(...prepend(home.file, home.block, members(home.file), true));
    else {
      const path = join(folder, addedFile);
      if (files.some((file) => file.path === path)) throw new Error(`${path} is in the way. Rename it.`);
      const body = members({ json: false }).join("\n    ");
      added.push({
        path,
        before: undefined,
        after: `terraform {\n  required_providers {\n    ${body}\n  }\n}\n`,
      });
    }
  }
  return [...edits]
    .filter(([, list]) => list.length > 0)
    .map(([{ path, text }, list]): FileChange => ({ path, before: text, after: edited(text, list) }))
    .concat(added);
}
