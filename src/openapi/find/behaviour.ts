// Whether an attribute is required, computed or replacing, and what removing it from a configuration does.
import type { Attribute } from "../model.js";
import type { FieldMarks } from "../read/marks.js";
import { allows } from "./constraints.js";
import type { Views } from "./values.js";

/** How a resource is updated. */
export interface Updating {
  readonly style: "put" | "patch" | "merge" | "none";
  /** Whether an operation that no handler calls may be able to change this member. */
  readonly mayChangeElsewhere: (wire: string) => boolean;
}

interface Facts {
  readonly name: string;
  readonly wire: string;
  readonly kind: Attribute["kind"];
  readonly marks: FieldMarks;
  readonly isRequired: boolean;
  readonly unreadable: boolean;
  readonly sensitive: boolean;
  readonly isTop: boolean;
  readonly own: Views;
  readonly parent: Views;
}

type Behaviour = Omit<Attribute, "name" | "wire" | "kind">;

/** No service makes these up, so one that is not configured must be empty. */
const freeText = /^(description|comments?|notes?|summary|website|homepage)$/;
/** These last as long as the object. */
const lasting = /^(id|uuid|uid|gid|arn|(date_)?created(_.*)?|creat(e|ion)_(time|date))$/;

/** Decides how an attribute behaves. Without `updating` it is one of a data source. */
export function behaviourOf(facts: Facts, updating: Updating | undefined): Behaviour {
  const { name, wire, marks, isRequired, unreadable, isTop, own, parent } = facts;
  if (!updating || !(own.create ?? own.update)) {
    const isRenamed = ["name", "title"].some((other) => parent.update?.properties.has(other));
    const lasts = lasting.test(name) || (/^(name|slug|key|number)$/.test(name) && !isRenamed);
    return { mode: "computed", nullable: true, stable: updating && (marks.stable ?? (isTop && lasts)) };
  }

  const isFixed = isTop && !own.update;
  const refused =
    isFixed && marks.replace !== true && (marks.replace === false || updating.mayChangeElsewhere(wire));
  const replace = marks.replace === true || (isFixed && !refused);
  const inUpdate = own.update !== undefined;
  const isChangeable = inUpdate && !replace;
  const common = {
    replace,
    refused,
    inCreate: own.create !== undefined,
    inUpdate,
    unreadable: unreadable && (isTop || parent.read !== undefined),
  };
  // A reply that lacks a value must not look like a change of it, least of all one that replaces the object.
  const keepIfOmitted =
    !unreadable && (replace || refused || (isRequired && !parent.read?.required.has(wire)));
  if (isRequired) return { ...common, mode: "required", keepIfOmitted };

  const clear = isTop && isChangeable ? (marks.clear ?? clearingOf(facts, updating)) : undefined;
  if (unreadable) return { ...common, mode: "optional", clear: facts.sensitive ? marks.clear : clear };
  const preset = own.create?.facts.default;
  if (
    isTop &&
    isChangeable &&
    marks.computed === undefined &&
    preset !== "" &&
    allows(facts.kind, own.create?.facts ?? {}, preset)
  ) {
    return { ...common, mode: "optional", default: preset };
  }
  const hasPreset = [own.create, own.read].some((view) => (view?.facts.default ?? "") !== "");
  const staysEmpty =
    (freeText.test(name) || (own.read?.nullable && (own.update ?? own.create)?.nullable)) && !hasPreset;
  const isNeeded = parent.update?.required.has(wire) || !own.create;
  if (!(marks.computed ?? !(staysEmpty && !isNeeded && (!isTop || clear))))
    return { ...common, mode: "optional", clear, keepIfOmitted };
  // The values of one alternative must not be sent along with another.
  const stable = marks.stable ?? !(parent.create ?? parent.update)?.isUnion;
  const isCleared = marks.clear ?? (stable && !parent.update?.required.has(wire));
  return {
    ...common,
    mode: "chosen",
    nullable: true,
    stable,
    keepIfOmitted,
    clear: isCleared && stable ? clear : undefined,
  };
}

function clearingOf({ kind, own: { update, read } }: Facts, { style }: Updating): FieldMarks["clear"] {
  const { enum: choices, format, pattern, minLength, minItems } = update?.facts ?? {};
  const isCollection = kind === "list" || kind === "set" || kind === "map";
  if (style === "merge") return "null";
  if (isCollection && !minItems) return "empty";
  // A body in which all is nullable may only mean that all is optional.
  if (update?.nullable && (read?.nullable ?? true) && read?.facts.default !== "") return "null";
  if (style === "put") return "omit";
  return kind === "string" && !(choices ?? read?.facts.enum ?? format ?? pattern ?? minLength)
    ? "empty"
    : undefined;
}
