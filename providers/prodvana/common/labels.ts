import { t } from "terrasmith";
import type { Label } from "../api/runtime.js";

const characters = "ASCII letters, digits and . - _ @ +";

export const runtimeLabels = t
  .list(
    t.object({
      label: t
        .string()
        .check((text) => (/^[\w.@+-]+$/.test(text) ? undefined : `must be one or more of ${characters}`))
        .describe("The label's name."),
      value: t
        .string()
        .check((text) => (/^[\w.@+-]*$/.test(text) ? undefined : `must hold only ${characters}`))
        .describe("The label's value."),
    }),
  )
  .check((labels) => {
    const names = labels.map(({ label }) => label);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    return repeated === undefined ? undefined : `must name each label once, but "${repeated}" is repeated`;
  })
  .optional()
  .computed()
  .stable()
  .describe(
    "The runtime's labels. Their order means nothing to Prodvana. If unset they are left as they are; `[]` removes them.",
  );

export function sameLabels(a: readonly Label[], b: readonly Label[]): boolean {
  const canonical = (labels: readonly Label[]): string =>
    JSON.stringify(labels.map(({ label, value }) => [label, value]).sort());
  return canonical(a) === canonical(b);
}

/** The service promises no order. Keeping the known one lets a plan show only the label that drifted. */
export function inOrderOf(known: readonly Label[], labels: readonly Label[]): Label[] {
  const positions = new Map(known.map(({ label }, index) => [label, index]));
  const position = ({ label }: Label): number => positions.get(label) ?? known.length;
  return labels.toSorted((a, b) => position(a) - position(b));
}
