import { shell } from "../shell/capture.js";
import { quote } from "../shell/quote.js";
import { needs } from "../shell/snippets.js";
import type { CallOptions, Target } from "../target.js";
import { type LookOptions, type WaitingOptions, watch } from "../watch.js";

export interface UnitState {
  /** As in `active`, `activating` or `failed`. */
  readonly active: string;
  readonly mainPid: string;
}

/** Says whether a service is ready for use, once its unit is active. */
export type Readiness<T> = (target: Target, options: LookOptions) => Promise<T | undefined>;

export function unitWordOf(unit: string): string {
  return quote(`${unit}.service`);
}

/** Shell text that prints the last of a unit's journal, and never fails. */
export function journalTail(unit: string): string {
  const read = `journalctl --no-pager -o cat -n 20 -u ${unitWordOf(unit)} 2>/dev/null`;
  return `{ sudo -n ${read} || ${read} || :; }`;
}

export async function unitState(target: Target, unit: string, options: CallOptions): Promise<UnitState> {
  const text = `${needs("systemctl")}\nsystemctl show -p ActiveState -p MainPID ${unitWordOf(unit)}`;
  const properties = await shell(target, `Asking systemd about ${unit}`, text, options);
  return {
    active: /^ActiveState=(.*)$/m.exec(properties)?.[1] ?? "unknown",
    mainPid: /^MainPID=(.*)$/m.exec(properties)?.[1] ?? "0",
  };
}

/** Waits until a service is ready. It fails as soon as systemd has given up on it. */
export function untilReady<T extends object>(
  target: Target,
  unit: string,
  readiness: Readiness<T>,
  waiting: WaitingOptions,
): Promise<T> {
  return watch(`${unit} on ${target.name} to be ready`, waiting, async (options) => {
    const { active } = await unitState(target, unit, options);
    if (active === "active") return readiness(target, options);
    if (active !== "failed" && active !== "inactive") return options.notYet(`Its unit is ${active}.`);
    const journal = await shell(target, `Reading the journal of ${unit}`, journalTail(unit), options);
    throw new Error(`${unit} on ${target.name} started, and then stopped.\n${journal}`.trimEnd());
  });
}
