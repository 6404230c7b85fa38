// Pages in the layout that the Terraform and OpenTofu registries read.
import type {
  Definition,
  MemberDefinition,
  MemberKind,
  PluginDefinition,
} from "../../../define/definitions.js";
import type { Guide } from "./guides.js";
import { blocks, code, escaped, fenced, marker, sentence } from "./markdown.js";
import { schemaSection } from "./schema.js";
import { functionSections, importSection, movesSection, timeoutsSection } from "./sections.js";

export const kinds: Readonly<Record<MemberKind, { folder: string; title: string; needs?: string }>> = {
  resource: { folder: "resources", title: "Resource" },
  dataSource: { folder: "data-sources", title: "Data Source" },
  ephemeral: {
    folder: "ephemeral-resources",
    title: "Ephemeral Resource",
    needs: "Terraform 1.10 or OpenTofu 1.11",
  },
  list: { folder: "list-resources", title: "List Resource", needs: "Terraform 1.14" },
  action: { folder: "actions", title: "Action", needs: "Terraform 1.14" },
  function: { folder: "functions", title: "Function", needs: "Terraform 1.8 or OpenTofu 1.7" },
};

/** By path inside `examples/`. */
export type Examples = ReadonlyMap<string, string>;

export const examplePath = ({ kind, name }: MemberDefinition): string => `${kinds[kind].folder}/${name}.tf`;

function pagePath({ kind, name }: MemberDefinition, provider: string): string {
  return `${kinds[kind].folder}/${kind === "function" ? name : name.slice(provider.length + 1)}.md`;
}

function summaryOf({ root }: Definition): string {
  const [paragraph = ""] = (root.description ?? "").trim().split("\n\n");
  return paragraph.replace(/\s+/g, " ");
}

/** A list resource goes with its resource, unless it says otherwise. */
function subcategoryOf(definition: Definition & { resource?: Definition }): string | undefined {
  return (definition.subcategory ?? definition.resource?.subcategory)?.trim();
}

function page(
  definition: Definition,
  title: string,
  heading: string,
  ...body: (string | false | undefined)[]
): string {
  const { description, deprecated } = definition.root;
  const frontMatter = [
    `page_title: ${JSON.stringify(title)}`,
    `subcategory: ${JSON.stringify(subcategoryOf(definition) ?? "")}`,
    `description: ${JSON.stringify(summaryOf(definition))}`,
  ];
  const warning = deprecated !== undefined && `~> **Deprecated:** ${sentence(deprecated)}`;
  return `${blocks(["---", ...frontMatter, "---"].join("\n"), marker, `# ${heading}`, warning, description?.trim(), ...body)}\n`;
}

function exampleSection(example: string | undefined): string | undefined {
  return example && blocks("## Example Usage", fenced("terraform", example));
}

function bodyOf(member: MemberDefinition, provider: string): (string | false | undefined)[] {
  if (member.kind === "function") return [functionSections(member, provider)];
  if (member.kind !== "resource") return [schemaSection(member.root), timeoutsSection(member)];
  return [
    schemaSection(member.root, !member.update),
    timeoutsSection(member),
    importSection(member),
    movesSection(member),
  ];
}

function memberPage(member: MemberDefinition, provider: string, examples: Examples): string {
  const { title, needs } = kinds[member.kind];
  return page(
    member,
    `${member.name} ${title} - ${provider}`,
    `${member.name} (${title})`,
    member.kind === "list" &&
      `Finds objects of [${code(member.name)}](../${pagePath(member.resource, provider)}) for \`terraform query\`. Its blocks go in a \`.tfquery.hcl\` file.`,
    needs && `Needs ${needs}, or later.`,
    exampleSection(examples.get(examplePath(member))),
    ...bodyOf(member, provider),
  );
}

/** A list for each subcategory, after those that have none. */
function linkList(title: string, links: { line: string; subcategory: string | undefined }[]): string[] {
  if (links.length === 0) return [];
  const groups = [...new Set(links.map(({ subcategory = "" }) => subcategory))].sort();
  const lists = groups.map((group) => {
    const lines = links.filter(({ subcategory = "" }) => subcategory === group).map(({ line }) => line);
    return blocks(group && `### ${escaped(group)}`, lines.sort().join("\n"));
  });
  return [`## ${title}`, ...lists];
}

function contents({ name, members }: PluginDefinition, guides: readonly Guide[]): string[] {
  const types = Object.entries(kinds).flatMap(([kind, { title }]) => {
    const links = members
      .filter((member) => member.kind === kind)
      .map((member) => {
        const [summary] = summaryOf(member).split(/(?<=\.) (?=[A-Z])/);
        const line = `- [${code(member.name)}](${pagePath(member, name)})${summary ? `: ${summary}` : ""}`;
        return { line, subcategory: subcategoryOf(member) };
      });
    return linkList(`${title}s`, links);
  });
  const links = guides.map(({ path, title, subcategory }) => ({
    line: `- [${escaped(title)}](${encodeURI(path)})`,
    subcategory,
  }));
  return [...linkList("Guides", links), ...types];
}

/** The index and the page of every type, by their paths. */
export function renderPages(
  plugin: PluginDefinition,
  examples: Examples,
  guides: readonly Guide[],
): Map<string, string> {
  const { name, provider, members } = plugin;
  const index = page(
    provider,
    `${name} Provider`,
    `${name} Provider`,
    exampleSection(examples.get("provider.tf")),
    schemaSection(provider.root),
    ...contents(plugin, guides),
  );
  return new Map([
    ["index.md", index],
    ...members.map((member): [string, string] => [
      pagePath(member, name),
      memberPage(member, name, examples),
    ]),
  ]);
}
