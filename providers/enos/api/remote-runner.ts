import type { Runner } from "./commands.js";
import { runScript } from "./shell/script.js";
import type { CallOptions, Target } from "./target.js";

export function remoteRunner(target: Target, options: CallOptions): Runner {
  return {
    place: target.name,
    launch: (launch) => runScript(target, launch, options),
    join: (outputs) =>
      outputs
        .map((output) => output.replace(/\n$/, ""))
        .filter(Boolean)
        .join("\n"),
  };
}
