import type { Definition, ProviderDefinition } from "../../define/definitions.js";
import type { Attribute } from "../../schema/attribute.js";
import { toHandler } from "../../schema/to-handler.js";
import { validate } from "../../schema/validate.js";
import { formatPath, type Path } from "../../values/path.js";
import { Unknown } from "../../values/unknown.js";
import type { Value } from "../../values/value.js";
import { type Call, type Outcome, runForDiagnostics } from "../runtime/call.js";
import { invalidValue } from "../runtime/diagnostics.js";
import type { Session } from "../runtime/session.js";
import { withEnvironmentUnknown } from "../runtime/settings.js";

export function validateConfig(
  session: Session,
  definition: Definition,
  config: Value,
  writeOnlyAllowed = true,
): Promise<Outcome> {
  return runForDiagnostics(session, definition, async (call) => {
    const { root, validate: handler } = definition;
    call.watch(root, config);
    if (config === null || !checkConfig(call, definition, config, writeOnlyAllowed) || !handler) return;
    await call.invoke({
      name: "validate",
      handler,
      client: "none",
      context: { config: toHandler(root, config) },
    });
  });
}

export function validateSettings(
  session: Session,
  provider: ProviderDefinition,
  config: Value,
): Promise<Outcome> {
  return validateConfig(session, provider, withEnvironmentUnknown(provider.root, config));
}

function checkConfig(
  { diagnostics }: Call,
  { name, root }: Definition,
  config: Value,
  writeOnlyAllowed: boolean,
): boolean {
  const set = (attribute: Attribute, path: Path, value: Value): void => {
    // An unknown may turn out to be null, and is validated again when it is known.
    if (value === Unknown) return;
    if (attribute.deprecated !== undefined) {
      const summary = `${formatPath(path) || name} is deprecated`;
      diagnostics.push({ severity: "warning", summary, detail: attribute.deprecated, path });
    }
    if (attribute.writeOnly && !writeOnlyAllowed) {
      diagnostics.push(
        invalidValue(path, "is write-only, which needs Terraform 1.11 or OpenTofu 1.11, or later"),
      );
    }
  };
  return validate(root, config, [], {
    set,
    problem: (path, problem) => diagnostics.push(invalidValue(path, problem)),
    brokenRule(path, rule) {
      const summary = `Invalid combination of attributes${path.length > 0 ? ` at ${formatPath(path)}` : ""}`;
      diagnostics.push({ severity: "error", summary, detail: `In ${name}, ${rule}.`, path });
    },
  });
}
