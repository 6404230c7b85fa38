// Finds what would change only because the origin's release had other defaults than its replacement.
import { type Attributes, readInstances } from "../../../testing/driver/state.js";
import type { Replacement } from "./replacements.js";
import { instancesOf, type State } from "./state.js";
import { indentedList } from "./survey.js";

interface PlanJson {
  prior_state?: object;
  resource_changes?: { address: string; deposed?: string; change: { after: Attributes | null } }[];
}

/** A data source that was read during the plan has no change, and is in the plan's prior state. */
function plannedInstances(shown: string): Map<string, Attributes | null> {
  const { prior_state = {}, resource_changes = [] }: PlanJson = JSON.parse(shown);
  const changes = resource_changes.filter(({ deposed }) => !deposed);
  return new Map([
    ...readInstances(JSON.stringify(prior_state)),
    ...changes.map(({ address, change }) => [address, change.after] as const),
  ]);
}

/** What each replacement says must be set, given a state and the output of `show -json` for its plan. */
export function settingsToPin(state: State, shown: string, replacements: readonly Replacement[]): string[] {
  const plan = plannedInstances(shown);
  return instancesOf(JSON.parse(state.text)).flatMap(({ address, resource, provider, instance }) => {
    const planned = plan.get(address);
    const replacement = replacements.find(({ replaces }) => replaces(provider));
    if (!planned || instance.deposed) return [];
    const comparison = { type: resource.type, stored: instance.attributes ?? {}, planned };
    const found = replacement?.origins.settingsToPin?.(comparison) ?? [];
    return found.length === 0 ? [] : [`${address} (workspace ${state.workspace}):`, ...found].join("\n    ");
  });
}

export function refuseChangedDefaults(found: readonly string[], hasDownloads: boolean): void {
  if (found.length === 0) return;
  const downloads = hasDownloads
    ? " Where a downloaded module has no variable for one, run `terrasmith migrate --copy-modules` and edit the copy."
    : "";
  throw new Error(
    `The origin's release had other defaults, and a migration must not change what they gave:\n\n${indentedList(found)}\n\nSet those, and run this again.${downloads} If a change is your own, apply it with the origin first.`,
  );
}
