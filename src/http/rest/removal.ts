import type { PrivateState } from "../../define/context.js";
import { isRecord } from "../../values/record.js";
import { Unknown } from "../../values/unknown.js";

type Values = Readonly<Record<string, unknown>>;

interface Change {
  readonly config: Values;
  readonly state: Values | undefined;
  readonly privateState: PrivateState;
}

/** What `clearWhenRemoved` gives. */
export interface Removal {
  /** The resource's `plan` hook. It plans an update, with an unknown value, for each attribute that was removed. */
  readonly plan: (context: Change) => Record<never, never>;
  /** For `update` to call once the service has cleared them. */
  readonly done: (context: Change) => void;
}

/** Whether there is nothing to clear. */
export const isBlank = (value: unknown): boolean =>
  (value ?? "") === "" || ((Array.isArray(value) || isRecord(value)) && Object.keys(value).length === 0);

const key = "configured";

/**
 * For attributes that are optional, computed and stable, since the service may fill them in. Terraform keeps such a
 * value when it leaves the configuration, so this remembers which were configured, and has those cleared.
 */
export function clearWhenRemoved(...names: string[]): Removal {
  const configured = ({ config }: Change): string[] => names.filter((name) => config[name] !== undefined);
  return {
    plan(change) {
      const { config, state, privateState } = change;
      const earlier = [privateState.get(key)].flat();
      const removed = names.filter(
        (name) => earlier.includes(name) && config[name] === undefined && !isBlank(state?.[name]),
      );
      privateState.set(key, [...configured(change), ...removed]);
      return Object.fromEntries(removed.map((name) => [name, Unknown]));
    },
    done: (change) => change.privateState.set(key, configured(change)),
  };
}
