// A provider's own attributes: the configuration, then the environment, then the default.
import type { ProviderDefinition } from "../../define/definitions.js";
import { type Attribute, typeOf } from "../../schema/attribute.js";
import { fromHandler } from "../../schema/from-handler.js";
import { validate } from "../../schema/validate.js";
import { childAt, mapParts } from "../../schema/walk.js";
import { convert } from "../../values/convert.js";
import { type Report, throwProblem } from "../../values/path.js";
import { Unknown } from "../../values/unknown.js";
import { field, type Value } from "../../values/value.js";
import { sentence } from "./diagnostics.js";

export type Environment = Readonly<Record<string, string | undefined>>;

function variableFor(attribute: Attribute, env: Environment): string | undefined {
  return attribute.env.find((name) => env[name]?.trim());
}

export function withEnvironment(
  root: Attribute,
  config: Value,
  env: Environment,
  report: Report = () => {},
): Value {
  const given = config ?? fromHandler(root, {}, [], { report: throwProblem, omitted: null });
  return mapParts(root, given, (attribute, value, name) => {
    const variable = value === null ? variableFor(attribute, env) : undefined;
    if (variable === undefined) return value;
    const text = env[variable]?.trim() ?? "";
    const spelled =
      attribute.kind === "boolean" ? text.toLowerCase().replace(/^1$/, "true").replace(/^0$/, "false") : text;
    return convert(spelled, "string", typeOf(attribute), [name], report);
  });
}

/** Validation cannot tell what the environment of a later command will hold. */
export function withEnvironmentUnknown(root: Attribute, config: Value): Value {
  return mapParts(root, config, (attribute, value) =>
    value === null && attribute.env.length > 0 ? Unknown : value,
  );
}

export function resolveSettings({ name, root }: ProviderDefinition, config: Value, env: Environment): Value {
  const problems: string[] = [];
  const problem: Report = (path, phrase) => {
    const attribute = childAt(root, path[0] ?? "");
    if (!attribute || attribute.env.length === 0 || field(config, String(path[0])) !== null) {
      problems.push(sentence(path, phrase));
      return;
    }
    const variable = variableFor(attribute, env);
    problems.push(
      variable
        ? `${sentence(path, phrase)} Its value comes from ${variable}.`
        : `${path[0]} is missing. Set it in the provider block, or set ${attribute.env.join(" or ")}.`,
    );
  };
  const settings = withEnvironment(root, config, env, problem);
  validate(root, settings, [], {
    problem,
    brokenRule: (_path, rule) => problems.push(`In the provider block, ${rule}.`),
  });
  if (problems.length > 0) {
    throw new Error(`Provider ${name} is not configured correctly\n${problems.join("\n")}`);
  }
  return settings;
}
