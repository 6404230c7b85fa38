import { onTimeout } from "../../shared/net/signals.js";

const quietIntervals = 4;

export interface SilenceWatch {
  /** Call it on every sign of life. */
  readonly heard: () => void;
  readonly stop: () => void;
}

/**
 * Calls `giveUp` four keepalive intervals after the last sign of life. The intervals are waited out one by one,
 * so that a process which was suspended asks its peer again before it blames it.
 */
export function watchSilence(interval: number, giveUp: () => void): SilenceWatch {
  let heardAt: number | undefined;
  let quiet = 0;
  let cancel = onTimeout(interval, check);

  function check(): void {
    if (heardAt !== undefined) {
      const rest = Math.min(Math.max(heardAt + interval - Date.now(), 0), interval);
      heardAt = undefined;
      quiet = 0;
      cancel = onTimeout(rest, check);
    } else if (++quiet < quietIntervals) cancel = onTimeout(interval, check);
    else giveUp();
  }

  return {
    heard() {
      heardAt = Date.now();
    },
    stop: () => cancel(),
  };
}
