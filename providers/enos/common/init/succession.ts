// How the secrets of an init, which cannot be had again, pass from a destroyed resource to its replacement.
import { type PrivateState, privateValue, t } from "terrasmith";
import type { Reader } from "terrasmith/http";
import type { Target } from "../../api/target.js";
import type { InitContext } from "../client.js";
import { withLogs } from "../logs.js";
import type { Transport } from "../transport/schema.js";
import { fileOf, type Legacy, listLegacies, removeLegacy, writeLegacy } from "./legacy-files.js";

/** Marks a resource whose successor has no keys. A second apply must not do what the first refused. */
const soleCopy = privateValue("sole-copy", t.boolean());

/** Marks the plan of a create. Terraform gives that plan's private state to the destroy of a replacement too. */
const hasSuccessor = privateValue("has-successor", t.boolean());

/** Names what an init initialises. */
export function subjectOn(target: Target, subject: string): string {
  return `${subject} on ${target.name}`;
}

/** One resource's init. `subject` tells apart the servers on a target. */
export interface Init {
  readonly kind: string;
  readonly subject: string;
  readonly transport: Transport | undefined;
}

/** For the plan of a create. */
export function planSuccessor(privateState: PrivateState): void {
  hasSuccessor.set(privateState, true);
}

/** Takes over the secrets of the destroyed init that this one replaces, if there is one. */
export type Inherit = () => Promise<Legacy | undefined>;

/** For a create. If it fails, it still saves the secrets of the resource that it replaces, which has left the state. */
export async function createInit<Results>(
  context: InitContext & { checkpoint(values: Results): void },
  { kind, subject, transport, unit, stored }: Init & { unit: string; stored: Reader<Results> },
  initialise: (target: Target, inherit: Inherit) => Promise<Results>,
): Promise<Results> {
  const { client, checkpoint, privateState } = context;
  hasSuccessor.set(privateState, undefined);
  const name = await nameOf(context, { kind, subject, transport });
  let inherited: Legacy | undefined;
  async function inherit(): Promise<Legacy | undefined> {
    inherited = await client.inits.legacyFor(kind, name);
    return inherited;
  }
  try {
    const results = await withLogs(context, { transport, unit }, (target) => initialise(target, inherit));
    if (inherited) removeOnceSaved(context, inherited);
    else await warnOfFiles(context, kind);
    return results;
  } catch (error) {
    const replaced = client.inits.replacedBy(kind, name);
    if (replaced) checkpoint(stored.read(replaced.result));
    await warnOfFiles(context, kind);
    throw error;
  }
}

/** A file goes only when the state has its secrets. Even a server of its name that is initialised anew may be another. */
function removeOnceSaved({ client, signal }: InitContext, legacy: Legacy): void {
  client.inits.inherited.add(fileOf(legacy));
  client.inits.onceSaved(signal, () => removeLegacy(legacy));
}

async function warnOfFiles({ client, warn }: InitContext, kind: string): Promise<void> {
  const files = (await listLegacies(kind)).filter((file) => !client.inits.inherited.has(file));
  if (files.length === 0) return;
  warn(
    `The secrets of a replaced ${kind} are kept in ${files.join(", ")}.\n` +
      "They may be the only copy. Delete a file when its server is gone, or when you have its secrets elsewhere.",
  );
}

/** It connects to nothing, and makes do without a transport that no longer works. */
function nameOf({ client }: InitContext, { transport, subject }: Init): Promise<string> {
  return client.targets.use(transport, (target) => subjectOn(target, subject)).catch(() => subject);
}

/** For a destroy, which touches nothing on the target. */
export async function handOver(context: InitContext, init: Init, result: object): Promise<void> {
  const { client, privateState } = context;
  const { kind } = init;
  // If the destroy fails, Terraform stores this private state.
  const isReplaced = hasSuccessor.get(privateState);
  hasSuccessor.set(privateState, undefined);
  const name = await nameOf(context, init);
  const legacy = { kind, name, result };
  client.inits.destroyed.push(legacy);
  if (!client.inits.keyless.has(kind) && !soleCopy.get(privateState)) {
    if (isReplaced) await setAside(legacy);
    return;
  }
  soleCopy.set(privateState, true);
  throw new Error(
    `This resource holds the only keys of ${name}, so it was not destroyed.\n` +
      "A resource that may have taken its place found its server initialised, and has no keys. After a rename, remove the " +
      "new address with `terraform state rm` and add a `moved` block. To let the keys go, copy them from " +
      "`terraform state pull`, and remove this address with `terraform state rm`.",
  );
}

async function setAside(legacy: Legacy): Promise<void> {
  try {
    await writeLegacy(legacy);
  } catch (cause) {
    throw new Error(
      `The secrets of ${legacy.name} could not be set aside for the resource that replaces this one, so it was not destroyed.\n` +
        "Make Terraform's data folder writable: it is `.terraform`, or the one in TF_DATA_DIR.",
      { cause },
    );
  }
}
