// Checks that go beyond Terraform's rules: that an import finds all of an object, and a destroy leaves none.
import { equivalent } from "../../lifecycle/reconcile/compare.js";
import type { Comparison } from "../../lifecycle/reconcile/comparison.js";
import { identityOf } from "../../lifecycle/reconcile/identity.js";
import { entriesOf } from "../../schema/attribute.js";
import { formatPath } from "../../values/path.js";
import { field } from "../../values/value.js";
import type { Instance, Stored } from "./instance.js";
import { violation } from "./run.js";

/** Overlooks what the schema says that an import cannot learn. */
const withoutUnreadable: Comparison = {
  left: ({ unreadable, local, writeOnly }) => unreadable || local || writeOnly,
  right: ({ keepIfOmitted }, value) => keepIfOmitted && value === null,
};

/** Refreshes an instance that must have an object, and a `read` with which to look for it. */
async function existing(instance: Instance, step: string): Promise<Stored> {
  const { name, read } = instance.resource;
  if (!read) throw new Error(`${step} needs a read handler, and ${name} has none.`);
  await instance.refresh();
  if (instance.stored.state !== null) return instance.stored;
  throw new Error(`${step} needs an object, and this ${name} has none. Apply it first.`);
}

/** Imports the instance's object into a second instance, and compares the two. */
export async function verifyImport(
  instance: Instance,
  { id, ignore = [] }: { id?: string; ignore?: readonly string[] },
): Promise<void> {
  const { resource } = instance;
  const { state } = await existing(instance, "verifyImport");
  const identity = id === undefined ? identityOf(resource, state) : null;
  if (id === undefined && identity === null) {
    throw new Error(`${resource.name} has no identity, so verifyImport needs the option id.`);
  }
  const imported = instance.twin();
  await imported.import(id ?? resource.identity.map((name) => field(state, name)).join(), identity);

  const differing = entriesOf(resource.root).flatMap(([name, attribute]) => {
    const [stored, found] = [field(state, name), field(imported.stored.state, name)];
    if (ignore.includes(name) || equivalent(attribute, stored, found, withoutUnreadable)) return [];
    return `${name} ${found === null ? "is missing" : "differs"}`;
  });
  if (differing.length > 0) {
    violation(
      `After an import of ${resource.name}, ${differing.join(", ")}. Have read return each such value, mark it unreadable(), or name it in the option ignore.`,
    );
  }
  if (instance.applied === undefined) return;
  const { action, replace } = await imported.plan(instance.applied);
  if (action === "replace") {
    violation(`An imported ${resource.name} would be replaced, for ${replace.map(formatPath).join(", ")}.`);
  }
}

/** Destroys the instance's object, and reads it again through its last state. */
export async function verifyDestroy(instance: Instance): Promise<void> {
  const former = instance.twin(await existing(instance, "verifyDestroy"));
  await instance.destroy();
  await former.refresh();
  if (former.stored.state !== null) {
    violation(`After the destroy of ${instance.resource.name}, read still finds the object.`);
  }
}
