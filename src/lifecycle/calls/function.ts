import type { FunctionDefinition } from "../../define/definitions.js";
import { type Attribute, entriesOf } from "../../schema/attribute.js";
import { fromHandler } from "../../schema/from-handler.js";
import { toHandler } from "../../schema/to-handler.js";
import { validate } from "../../schema/validate.js";
import type { Path } from "../../values/path.js";
import type { Value, Values } from "../../values/value.js";
import { resultProblem } from "../reconcile/results.js";
import { type Call, runCall } from "../runtime/call.js";
import { type Diagnostic, sentence } from "../runtime/diagnostics.js";
import type { Session } from "../runtime/session.js";

export interface CallResult {
  readonly value: Value;
  readonly error?: { readonly text: string; readonly argument: number | undefined };
}

/** The parameter that takes the argument at a position, and that argument's path. */
export function parameterAt({ root, variadic }: FunctionDefinition, position: number): [Attribute, Path] {
  const fixed = entriesOf(root);
  const [name, attribute] = fixed[position] ?? variadic[0] ?? [];
  if (name === undefined || !attribute) {
    throw new Error(`There are too many arguments: ${fixed.length} are expected.`);
  }
  return [attribute, position < fixed.length ? [name] : [name, position - fixed.length]];
}

export async function callFunction(
  session: Session,
  definition: FunctionDefinition,
  args: Values,
): Promise<CallResult> {
  const { root, variadic, returns } = definition;
  const fixed = entriesOf(root);
  const run = async (call: Call): Promise<{ value: Value }> => {
    const refuse = (path: Path, summary: string): unknown =>
      call.diagnostics.push({ severity: "error", summary, detail: "", path });
    const plain = args.map((value, position) => {
      const [attribute, path] = parameterAt(definition, position);
      call.watch(attribute, value);
      validate(attribute, value, path, {
        problem: (at, problem) => refuse(at, sentence(at, problem)),
        brokenRule: refuse,
      });
      return toHandler(attribute, value);
    });
    if (call.failed) return { value: null };
    const named = [
      ...fixed.map(([name], at) => [name, plain[at]]),
      ...variadic.map(([name]) => [name, plain.slice(fixed.length)]),
    ];
    const result = await definition.run(Object.fromEntries(named));
    const report = resultProblem(call, definition, "run");
    const value = fromHandler(returns, result, [], { report, omitted: null });
    if (value === null && !returns.nullable && !returns.optional) {
      report([], "has no value, although it is not nullable()");
    }
    return { value };
  };
  const { value, diagnostics } = await runCall<{ value: Value }>(session, definition, {
    run,
    otherwise: () => ({ value: null }),
  });
  const [first] = diagnostics;
  return first
    ? {
        value: null,
        error: { text: textOf(first), argument: positionOf(definition, first.path, args.length) },
      }
    : { value };
}

function textOf({ summary, detail }: Diagnostic): string {
  // Terraform puts the text into a sentence of its own, and ends that.
  return [summary, detail].filter(Boolean).join("\n\n").replace(/\.$/, "");
}

function positionOf(
  { root, variadic }: FunctionDefinition,
  [name, index = 0]: Path,
  count: number,
): number | undefined {
  const fixed = entriesOf(root);
  const position =
    name !== undefined && name === variadic[0]?.[0]
      ? fixed.length + Number(index)
      : fixed.findIndex(([parameter]) => parameter === name);
  return position >= 0 && position < count ? position : undefined;
}
