import type { Attribute } from "../model.js";
import { descriptionOf, propertyOf } from "../read/schema.js";
import type { Bodies } from "./bodies.js";
import { attributeName, claim, isSecretName } from "./names.js";

/** Adds a write-only twin for each secret that is sent, and keeps each secret that only the create's reply tells. */
export function withSecrets(
  members: readonly Attribute[],
  others: readonly Attribute[],
  { created, views }: Bodies,
): Attribute[] {
  const taken = new Set([...members, ...others].map(({ name }) => name));
  const isTold = (wire: string | undefined): boolean =>
    wire !== undefined && propertyOf(created, wire)?.kind === "string";
  const once = { mode: "computed", nullable: true, stable: true, unreadable: true, sensitive: true } as const;

  const known = members.flatMap((one): Attribute[] => {
    if (!one.sensitive || one.kind !== "string") return [one];
    if (one.mode === "computed")
      return [isTold(one.wire) && one.marks?.unreadable !== false ? { ...one, ...once } : one];
    if (!one.unreadable) return [one];
    const twin = claim(`${one.name}_wo`, taken);
    const common = { mode: "optional", inCreate: one.inCreate, inUpdate: one.inUpdate } as const;
    return [
      { ...one, mode: "optional" },
      {
        ...common,
        name: twin,
        wire: one.wire,
        kind: "string",
        facts: one.facts,
        sensitive: true,
        writeOnly: true,
        twinOf: { name: one.name, isRequired: one.mode === "required" },
        description: `Like \`${one.name}\`, but never stored in a plan or in the state.`,
      },
      {
        ...common,
        name: claim(`${twin}_version`, taken),
        wire: undefined,
        kind: "integer",
        unreadable: true,
        replace: one.replace,
        refused: one.refused,
        description: `Change this to send \`${twin}\` again.`,
      },
    ];
  });
  const isElsewhere = (wire: string): boolean =>
    Object.values(views).some((view) => view?.properties.has(wire));
  const told = [...(created?.properties.keys() ?? [])]
    .filter(
      (wire) =>
        isTold(wire) && !isElsewhere(wire) && (isSecretName(attributeName(wire, true)) || wire === "key"),
    )
    .map(
      (wire): Attribute => ({
        ...once,
        name: claim(attributeName(wire, true), taken),
        wire,
        kind: "string",
        description: descriptionOf(propertyOf(created, wire)),
      }),
    );
  return [...known, ...told];
}
