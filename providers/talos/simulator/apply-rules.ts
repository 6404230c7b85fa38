// What a node makes of a configuration that it is sent.
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import { ApplyMode } from "../api/generated/machine.js";
import type { Condition } from "./condition.js";
import { type NodeConfig, readNodeConfig } from "./node-config.js";
import { findDecodingProblem } from "./validation.js";

interface Recipient {
  readonly config: NodeConfig | undefined;
  readonly minor: number;
  readonly condition: Condition;
}

/** Reads a configuration, and chooses the mode in which it takes effect. Throws a node's refusal. */
export function judgeConfig(
  machine: Recipient,
  text: string,
  requested: ApplyMode,
): { config: NodeConfig; mode: ApplyMode } {
  const config = load(machine, text, requested);
  // From 1.14 a node applies everything live, and leaves it to its user to reboot.
  const needsReboot =
    !machine.config || (machine.minor < 14 && config.bootSettings !== machine.config.bootSettings);
  if (requested === ApplyMode.NO_REBOOT && needsReboot && machine.config) {
    throw new GrpcStatus(
      "INVALID_ARGUMENT",
      `this config change can't be applied in immediate mode\ndiff:\n${text}`,
    );
  }
  const automatic = needsReboot ? ApplyMode.REBOOT : ApplyMode.NO_REBOOT;
  // A blank node installs Talos, whatever it was asked.
  const mode = requested === ApplyMode.AUTO || !machine.config ? automatic : requested;
  return { config, mode };
}

function load(machine: Recipient, text: string, mode: ApplyMode): NodeConfig {
  const { config, minor } = machine;
  // Up to 1.12 a blank node runs another server, with rules of its own.
  const isOldMaintenance = !config && minor < 13;
  if (isOldMaintenance && (mode === ApplyMode.NO_REBOOT || mode === ApplyMode.STAGED)) {
    throw new GrpcStatus("UNIMPLEMENTED", "this apply mode is not supported in maintenance mode");
  }
  const problem = findDecodingProblem(text, minor);
  if (problem) {
    throw new GrpcStatus(
      isOldMaintenance ? "UNKNOWN" : "INVALID_ARGUMENT",
      `failed to parse config: ${problem}`,
    );
  }
  if (config && minor >= 14 && mode === ApplyMode.REBOOT) {
    throw new GrpcStatus("UNIMPLEMENTED", "the REBOOT mode is not supported");
  }
  return readNodeConfig(text, {
    mustInstall: !config && minor < 14 && machine.condition.platformMode === "metal",
  });
}
