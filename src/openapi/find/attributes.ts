// Which attributes an object has, and how each behaves, from comparing what is sent with what is read.
import type { Attribute, Note } from "../model.js";
import type { FieldMarks } from "../read/marks.js";
import { descriptionOf, propertyOf } from "../read/schema.js";
import { behaviourOf, type Updating } from "./behaviour.js";
import { isDeprecated } from "./key.js";
import { attributeName, claim, isSecretName } from "./names.js";
import { isAlike, type Place, typeOfValue, type Views, viewsOf, wiresOf } from "./values.js";

/** What is the same for all attributes of a type. */
export interface Setting {
  readonly noun: string;
  readonly fields: Readonly<Record<string, FieldMarks>>;
  /** Gets each key of `fields` that is met. */
  readonly marked?: Set<string>;
  /** Names at the top that are in use. */
  readonly taken?: readonly string[];
  /** Members at the top that are mapped elsewhere. */
  readonly without?: readonly string[];
  readonly updating?: Updating;
  readonly inCollection?: boolean;
  readonly note: Note;
}

/** More attributes than this in one type, and its deepest objects are left as free-form data. */
const mostAttributes = 1000;
const [configuredLevels, computedLevels] = [6, 3];

class TooMany extends Error {}

/** The attributes of a type, at every depth. */
export function attributesOf(views: Views, setting: Setting, levels = configuredLevels): Attribute[] {
  const notes: [string, string][] = [];
  const note: Note = (subject, reason) => void notes.push([subject, reason]);
  let count = 0;
  const members = (inner: Views, place: Place): Attribute[] => {
    const found = membersOf(inner, place, { ...setting, note });
    count += found.length;
    if (count > mostAttributes && levels > 0) throw new TooMany();
    return found;
  };
  try {
    const trail = [views.create?.properties, views.read?.properties];
    const flattened: Place["flattened"] = (path, why) =>
      note(path.join("."), `${why}, so it is free-form data`);
    const found = members(views, {
      path: [],
      trail,
      inCollection: setting.inCollection ?? false,
      levels,
      members,
      flattened,
    });
    for (const [subject, reason] of notes) setting.note(subject, reason);
    return found;
  } catch (error) {
    if (error instanceof TooMany) return attributesOf(views, setting, levels - 1);
    throw error;
  }
}

/** Where one schema serves for requests and replies, and does not say which of these are read-only. */
const bookkeeping =
  /^(id|uuid|self|href|etag|(date_)?(created|updated|modified|deleted)(_at|_on|_by|_date|_time)?|last_(updated|modified)|(create|update)_time)$/;

function membersOf(views: Views, place: Place, setting: Setting): Attribute[] {
  const isTop = place.path.length === 0;
  const wires = wiresOf(views).filter((wire) => !(isTop && setting.without?.includes(wire)));
  const marksOf = new Map(wires.map((wire) => [wire, marksAt(viewsOf(views, wire), wire, place, setting)]));
  const aliases = [...marksOf.values()].map(({ readAs }) => readAs);
  const taken = new Set(isTop ? setting.taken : []);
  // A member that is already spelled as Terraform wants keeps its name, whatever comes before it.
  const ordered = wires.toSorted(
    (a, b) => Number(attributeName(b, isTop) === b) - Number(attributeName(a, isTop) === a),
  );
  const names = new Map(
    ordered.map((wire) => [wire, claim(marksOf.get(wire)?.name ?? attributeName(wire, isTop), taken)]),
  );

  return wires.flatMap((wire): Attribute[] => {
    const marks = marksOf.get(wire) ?? {};
    const name = names.get(wire) ?? wire;
    const path = [...place.path, name];
    if (marks.skip || (aliases.includes(wire) && marks.readAs !== wire)) return [];
    const given = { ...viewsOf(views, wire), read: propertyOf(views.read, marks.readAs ?? wire) };
    const isRequired = marks.required ?? (views.create ?? views.update)?.required.has(wire) ?? false;
    const isBookkeeping =
      isTop &&
      (!isRequired ||
        (marks.required === undefined && views.create?.properties === views.read?.properties)) &&
      bookkeeping.test(name) &&
      views.read?.properties.get(wire) ===
        (views.create?.properties.get(wire) ?? views.update?.properties.get(wire));
    const isReadOnly =
      marks.readOnly ?? (isBookkeeping || (given.create ?? given.update)?.facts.readOnly === true);
    const { create, update } = isReadOnly
      ? { create: undefined, update: undefined }
      : { ...given, update: given.update?.facts.readOnly === true ? undefined : given.update };
    const sent = create ?? update;
    const schema = sent ?? given.read;
    if (!schema || (!sent && schema.facts.writeOnly === true)) return [];

    const isText = schema.kind !== "boolean" && schema.kind !== "integer" && schema.kind !== "number";
    const holdsSecret = isTop && isSecretName(setting.noun) && /^(data|value|text|content)$/.test(name);
    const sensitive =
      marks.sensitive ??
      (isText &&
        (schema.facts.format === "password" ||
          holdsSecret ||
          (isSecretName(name) && !schema.facts.enum) ||
          (schema.facts.writeOnly === true && schema.kind === "string")));
    const differs = sent && given.read && !isAlike(sent, given.read);
    if (differs && marks.unreadable === undefined)
      setting.note(path.join("."), "comes back as another type, so drift in it is not seen");
    // Services hide secrets behind stars, and one that came back would put a write-only value in the state.
    const isHidden =
      !given.read || differs || schema.facts.writeOnly === true || (sensitive && schema.kind === "string");
    const unreadable = sent !== undefined && (marks.unreadable ?? isHidden);
    const own = { create, update, read: unreadable ? undefined : (given.read ?? sent) };

    const levels = sent ? place.levels : Math.min(place.levels, computedLevels - place.path.length);
    const value = marks.json
      ? { kind: "json" as const }
      : typeOfValue(own, { ...place, path, levels: Math.max(levels, 0) });
    const kind =
      marks.set !== undefined && (value.kind === "list" || value.kind === "set")
        ? marks.set
          ? "set"
          : "list"
        : value.kind;
    const facts = { name, wire, kind, marks, isRequired, unreadable, sensitive, isTop, own, parent: views };
    return [
      {
        ...value,
        ...behaviourOf(facts, setting.updating),
        name,
        wire,
        kind,
        marks,
        sensitive,
        description: descriptionOf(sent) ?? descriptionOf(given.read),
        deprecated: isDeprecated(schema),
      },
    ];
  });
}

/** A field is marked in its schema, or in `fields` by the service's name for it or by ours. */
function marksAt(views: Views, wire: string, { path }: Place, { fields, marked }: Setting): FieldMarks {
  let marks: FieldMarks = { ...views.read?.marks, ...views.update?.marks, ...views.create?.marks };
  for (const nameOf of [() => wire, () => attributeName(wire, path.length === 0), () => marks.name]) {
    const key = [...path, nameOf()].join(".");
    if (!Object.hasOwn(fields, key)) continue;
    marked?.add(key);
    marks = { ...marks, ...fields[key] };
  }
  return marks;
}
