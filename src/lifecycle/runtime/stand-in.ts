// Keeps real objects and simulated ones apart. A stand-in would report each real object as gone, and the
// real service each simulated one, and Terraform would drop them from the state.
import { hash } from "node:crypto";
import { existsSync, lstatSync, readlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { ResourceDefinition } from "../../define/definitions.js";
import { Dynamic, isFields, isValues, type Value } from "../../values/value.js";
import type { PrivateData } from "./private-state.js";
import type { Environment } from "./settings.js";

/** The variable in which `terrasmith simulate` gives one provider the folder of its running stand-in. */
export function standInVariable(provider: string): string {
  return `TERRASMITH_STAND_IN_${provider.toUpperCase().replaceAll("-", "_")}`;
}

/**
 * Where a provider's running stand-in keeps a link to its folder, for each loopback address at any depth of
 * these settings. A provider that is given the address without the variable finds the folder there.
 */
export function standInLinks(provider: string, settings: Value): string[] {
  if (settings instanceof Dynamic) return standInLinks(provider, settings.value);
  if (isValues(settings) || isFields(settings)) {
    return Object.values(settings).flatMap((part) => standInLinks(provider, part));
  }
  const port =
    typeof settings === "string" && /^(?:\w+:\/\/)?(?:127(?:\.\d+){3}|localhost):(\d+)/.exec(settings)?.[1];
  return port ? [join(tmpdir(), `terrasmith-stand-in-${provider}-port-${port}`)] : [];
}

function linkedFolder(provider: string, settings: Value): string | undefined {
  const link = standInLinks(provider, settings).find((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isSymbolicLink() && stats.uid === process.getuid?.();
  });
  return link && readlinkSync(link);
}

/**
 * Marks in private state what is made under a stand-in, and refuses an object whose mark is not that of
 * the service at hand. Terraform withholds the private state of a tainted object when it replaces it, so
 * the stand-in's folder also gets an empty file for each object.
 */
export class StandInGuard {
  private readonly variable: string;
  private readonly off: boolean;
  /** Undefined if the provider talks to the real service. */
  private readonly folder: string | undefined;
  private readonly mark: string | undefined;
  /** The types of which Terraform has opened an object that the stand-in did not make. */
  private readonly foreignTypes = new Set<string>();

  constructor(
    private readonly provider: string,
    env: Environment,
    settings: Value = null,
  ) {
    this.variable = standInVariable(provider);
    const given = env[this.variable]?.trim();
    this.off = given === "off";
    this.folder = this.off ? undefined : given || linkedFolder(provider, settings);
    this.mark = this.folder && basename(this.folder);
  }

  /** Notes a stored object. It is not refused yet, since `terraform test` opens its overridden ones too. */
  noteStored(resource: ResourceDefinition, state: Value): void {
    if (this.folder && !this.hasMade(resource, state)) this.foreignTypes.add(resource.name);
  }

  /** Throws unless the service at hand made the object. */
  assertOwn(resource: ResourceDefinition, privateState: PrivateData): void {
    if (this.off) privateState.standIn = undefined;
    if (privateState.standIn !== this.mark) throw this.refusal(resource, privateState.standIn);
  }

  /** Throws if an object's own settings turn it to a stand-in, as the address of a node or a host can. */
  assertNotRedirected(resource: ResourceDefinition, config: Value, prior: Value): void {
    const folder = this.off || this.folder ? undefined : linkedFolder(this.provider, config);
    if (folder && folder !== linkedFolder(this.provider, prior))
      throw this.refusal(resource, undefined, folder);
  }

  /** Throws if the object to be created may take the place of a tainted one that the stand-in did not make. */
  assertCreatable(resource: ResourceDefinition): void {
    if (this.foreignTypes.has(resource.name)) throw this.refusal(resource, undefined);
    if (this.folder && !existsSync(this.folder)) {
      throw new Error(
        `The stand-in has stopped\nStart it again and use its new settings, or open a shell that has neither them nor ${this.variable}.`,
      );
    }
  }

  assertDeletable(resource: ResourceDefinition, privateState: PrivateData, state: Value): void {
    if (privateState.standIn || !this.hasMade(resource, state)) this.assertOwn(resource, privateState);
  }

  /** Marks an object that is being created or imported as belonging to the service at hand. */
  markAsOwn(privateState: PrivateData): void {
    privateState.standIn = this.mark;
  }

  /** Enters the latest state of an object that the stand-in made in its folder. */
  record(resource: ResourceDefinition, privateState: PrivateData, state: Value): void {
    if (!this.folder || state === null || privateState.standIn !== this.mark) return;
    if (existsSync(this.folder)) writeFileSync(join(this.folder, fileName(resource, state)), "");
  }

  private hasMade(resource: ResourceDefinition, state: Value): boolean {
    return this.folder !== undefined && existsSync(join(this.folder, fileName(resource, state)));
  }

  private refusal({ name }: ResourceDefinition, mark: string | undefined, folder = this.folder): Error {
    if (!folder) {
      return new Error(
        `A stand-in made this ${name}, and the provider is now set for the real service\nIt was left as it is. Keep simulated objects in a state of their own, or forget this one with \`terraform state rm\`. If it is real after all, apply once with ${this.variable}=off.`,
      );
    }
    const advice = mark
      ? "An earlier stand-in made it, and forgot it on stopping. Delete this scratch state, and apply again."
      : `If it is real, the stand-in would report it as gone, and Terraform would lose track of it. Simulate in a folder with an empty state, or use \`terraform test\`. For the real service, open a shell that has neither the stand-in's settings nor ${this.variable}.`;
    return new Error(
      `The state holds a ${name} that this stand-in did not make\nIt was left as it is. ${advice}`,
    );
  }
}

/** Stands for an object by its top-level strings, which Terraform gives back unchanged but for NFC. */
function fileName({ name }: ResourceDefinition, state: Value): string {
  const strings = Object.entries(isFields(state) ? state : {}).filter(
    ([, value]) => typeof value === "string",
  );
  return hash("sha256", JSON.stringify([name, strings.sort()]).normalize());
}
