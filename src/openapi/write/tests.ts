// Writes the test that takes each resource through its life against a test instance.
import type { Model, Resource } from "../model.js";
import { array, block, camelCase, file, literal, object, quote } from "./code.js";
import { resourceVariable } from "./resource.js";
import { creationOf, needsOf, samplesOf } from "./samples.js";

const lifeVariable = (name: string): string => `${camelCase(name)}Life`;

function lifeOf(resource: Resource, all: readonly Resource[]): string {
  const { name, attributes, path, update, identity } = resource;
  const needs = needsOf(resource, all);
  const create = creationOf(resource, needs);
  const changeable = attributes.filter(
    (one) =>
      update && one.inUpdate && !one.replace && !one.writeOnly && !one.deprecated && one.wire !== undefined,
  );
  const changes = changeable.map((one) => [
    one.name,
    samplesOf(one, name).find(
      (sample) => JSON.stringify(sample) !== JSON.stringify(create[one.name] ?? one.default),
    ),
  ]);
  const later = changeable.filter((one) => !one.inCreate).map((one) => one.name);
  const clears = changeable.filter((one) => one.clear && !one.unreadable).map((one) => one.name);
  return `const ${lifeVariable(name)} = (): Life => (${block([
    `resource: ${resourceVariable(name)}`,
    `path: ${quote(path)}`,
    needs.length > 0 &&
      `needs: ${array(needs.map(({ resource, values }) => object([`life: ${lifeVariable(resource.name)}`, `values: ${literal(values)}`])))}`,
    `create: ${literal(create)}`,
    changes.some(([, value]) => value !== undefined) && `changes: ${literal(Object.fromEntries(changes))}`,
    later.length > 0 && `updateOnly: ${literal(later)}`,
    clears.length > 0 && `clears: ${literal(clears)}`,
    resource.renames && `importId: ${literal(identity)}`,
  ])});`;
}

/** src/lives.test.ts. The URL is only ever the one that the user gives. */
export function testFile(provider: string, { resources }: Model): string {
  const variable = `${provider.toUpperCase()}_TEST_URL`;
  return file(
    [
      'import { test } from "node:test";',
      'import { type Life, testLife } from "terrasmith/testing";',
      'import plugin from "./index.js";',
      ...resources.map(({ name }) => `import { ${resourceVariable(name)} } from "./resources/${name}.js";`),
    ],
    [
      ...resources.map((resource) => lifeOf(resource, resources)),
      `const lives: (() => Life)[] = ${array(resources.map(({ name }) => lifeVariable(name)))};`,
      `const address = process.env.${variable};
const skip = !address && "Set ${variable} to a test instance, in which real objects are made and destroyed.";`,
      `for (const life of lives) {
  test(life().resource.name, { skip }, async (context) => {
    const { steps, untried } = await testLife(plugin, life(), { config: { url: address } });
    context.diagnostic(\`passed: \${steps.join(", ")}\`);
    for (const line of untried) context.diagnostic(line);
  });
}`,
    ],
  );
}
