import { type CelResult, celType, isCelError, parse, plan, unparse } from "@bufbuild/cel";
import { messageOf, ProviderError } from "terrasmith";
import type { AttachedDisk } from "../../api/disks.js";
import { environment, exampleDisk, unitNames, variablesOf } from "./cel-environment.js";

type Parsed = ReturnType<typeof parse>;
type Expression = NonNullable<Parsed["expr"]>;

const example = variablesOf({ disk: exampleDisk, isSystemDisk: false });
const onExample = (expression: Expression): CelResult => plan(environment, expression)(example);

const refusal = (problem: string): ProviderError =>
  new ProviderError(`selector ${problem}`, { path: "selector" });

/** Reads a selector, and throws if it is wrong whatever the disk. */
export function compileSelector(text: string): (disk: AttachedDisk) => boolean {
  let parsed: Parsed;
  try {
    // The library ends a comment only at a line break.
    parsed = parse(`${text.trim()}\n`);
  } catch (error) {
    throw refusal(`is not valid CEL: ${messageOf(error).replace("<input>:", "at ")}`);
  }
  if (parsed.expr) checkCondition(parsed.expr, parsed);
  const evaluate = plan(environment, parsed);
  return (attached) => {
    const result = evaluate(variablesOf(attached));
    if (typeof result === "boolean") return result;
    const cause = isCelError(result) ? result.message : "it is neither true nor false";
    throw refusal(`fails on ${attached.disk.dev_path}: ${cause}.`);
  };
}

/**
 * Tries each condition by itself on an example. The library checks no types, and `a || b` hides an error
 * in `b`, so a mistake would otherwise choose the wrong disks in silence.
 */
function checkCondition(expression: Expression, whole: Parsed): void {
  const call = expression.exprKind.case === "callExpr" ? expression.exprKind.value : undefined;
  if (call && ["_&&_", "_||_", "!_"].includes(call.function)) {
    for (const operand of call.args) checkCondition(operand, whole);
    return;
  }
  const refuse = (problem: string): never => {
    throw refusal(`cannot work: in ${unparse({ ...whole, expr: expression })}, ${problem}`);
  };
  const result = onExample(expression);
  if (isCelError(result)) {
    const advice = adviceFor(result.message);
    if (advice !== undefined) refuse(`${result.message}.\n${advice}`);
  } else if (typeof result !== "boolean") {
    refuse(`the value is of type ${celType(result).name}, and not true or false.`);
  } else if (call && ["_==_", "_!=_"].includes(call.function)) {
    const [left, right] = call.args.map((operand) => kindOf(onExample(operand)));
    if (left !== right) refuse(`a ${left} is compared with a ${right}.`);
  }
}

/** Gives nothing for a failure that may be the example's own, such as an index past the end of a list. */
function adviceFor(message: string): string | undefined {
  if (/no matching overload/.test(message))
    return "Sizes and units are unsigned: write 10u * GB, not 10 * GB.";
  if (/field not found/.test(message)) return `A disk has ${Object.keys(exampleDisk).join(", ")}.`;
  if (/unresolved attribute|unbound function/.test(message)) {
    return `A selector knows disk, system_disk, glob() and the units ${unitNames.join(", ")}. Put text in quotes.`;
  }
  return undefined;
}

const kindOf = (value: CelResult): string =>
  isCelError(value) ? "failure" : celType(value).name.replace(/^(u?int|double)$/, "number");
