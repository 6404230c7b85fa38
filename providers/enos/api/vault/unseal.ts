import { shell } from "../shell/capture.js";
import { quote } from "../shell/quote.js";
import type { CallOptions, Target } from "../target.js";
import { type Status, type Vault, withCli } from "./cli.js";

/**
 * Gives a sealed Vault as many keys as it asks for. One more would start a new attempt on a Raft node that is
 * still joining. `vault operator unseal` takes a key only as an argument or from a terminal, so it is not used.
 */
export async function sendKeys(
  target: Target,
  vault: Vault,
  { status, keys }: { status: Status; keys: readonly string[] },
  options: CallOptions,
): Promise<void> {
  const send = (body: object): string =>
    `printf %s ${quote(JSON.stringify(body))} | cli write sys/unseal - >/dev/null || exit`;
  // What an earlier attempt left may include a wrong key.
  const reset = status.progress > 0 ? [{ reset: true }] : [];
  const bodies = [...reset, ...keys.slice(0, status.threshold).map((key) => ({ key }))];
  await shell(target, "Unsealing Vault", [withCli(vault), ...bodies.map(send)].join("\n"), options);
}
