// Writes configurations: one to start from, and one for each resource's page.
import type { Model, Resource } from "../model.js";
import { indent } from "./code.js";
import { creationOf, needsOf } from "./samples.js";

const hclString = (text: string): string =>
  JSON.stringify(text)
    .replace(/([$%])\{/g, "$1$1{")
    .replace(/\\(.)/g, (all, mark) => ({ b: "\\u0008", f: "\\u000c" })[String(mark)] ?? all);

function hcl(value: unknown): string {
  if (typeof value === "string") return hclString(value);
  if (Array.isArray(value)) return `[${value.map(hcl).join(", ")}]`;
  if (typeof value !== "object" || value === null) return String(value ?? null);
  return `{ ${Object.entries(value)
    .map(
      ([name, part]) =>
        `${/^[a-z_]\w*$/.test(name) && name !== "for" ? name : hclString(name)} = ${hcl(part)}`,
    )
    .join(", ")} }`;
}

/** A block for a resource. What has no sample is left for the reader to fill in. */
export function exampleOf(provider: string, resource: Resource, all: readonly Resource[]): string {
  const needs = needsOf(resource, all);
  const lines = [
    ...needs.flatMap((need) =>
      Object.entries(need.values).map(([name, from]) => [
        name,
        `${provider}_${need.resource.name}.example.${from}`,
      ]),
    ),
    ...Object.entries(creationOf(resource, needs)).map(([name, value]) => [
      name,
      value === undefined ? `var.${name}` : hcl(value),
    ]),
  ];
  const widest = Math.max(...lines.map(([name = ""]) => name.length));
  const members = lines.map(([name = "", value]) => `${indent(`${name.padEnd(widest)} = ${value}`)}\n`);
  return `resource "${provider}_${resource.name}" "example" {\n${members.join("")}}\n`;
}

/** example/main.tf, with the simplest resource that stands on its own. */
export function mainExample(provider: string, { resources }: Model): string {
  const isPlain = (resource: Resource): boolean =>
    needsOf(resource, resources).length === 0 &&
    resource.attributes.every(
      ({ mode, wire, kind, facts }) =>
        mode !== "required" ||
        (wire !== undefined && kind !== "object" && !facts?.pattern && !/^(list|set|map)$/.test(kind)),
    ) &&
    Object.values(creationOf(resource, [])).every((value) => value !== undefined);
  const [first] = resources.filter(isPlain).sort((a, b) => a.path.length - b.path.length);
  return `terraform {
  required_providers {
    ${provider} = {
      source = "localhost/terrasmith/${provider}"
    }
  }
}

# The provider takes its URL from ${provider.toUpperCase()}_URL. README.md lists its other settings.
${first ? `\n${exampleOf(provider, first, resources)}` : ""}`;
}
