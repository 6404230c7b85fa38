/** A test across the attributes of one object. */
export interface Rule<Name extends string> {
  readonly names: readonly Name[];
  readonly description: string;
  /** Whether it is broken for certain. An entry is undefined while that attribute's value is unknown. */
  readonly broken: (isSet: readonly (boolean | undefined)[]) => boolean;
}

function list(names: readonly string[], conjunction: string): string {
  return names.length < 2 ? names.join() : `${names.slice(0, -1).join(", ")} ${conjunction} ${names.at(-1)}`;
}

const noneSet = (isSet: readonly (boolean | undefined)[]): boolean => isSet.every((set) => set === false);

/** The first attribute cannot be set together with any of the others. */
export function conflictsWith<const Name extends string>(name: Name, ...others: Name[]): Rule<Name> {
  return {
    names: [name, ...others],
    description: `${name} cannot be set together with ${list(others, "or")}`,
    broken: ([first, ...rest]) => first === true && rest.includes(true),
  };
}

/** When the first attribute is set, all of the others must be. */
export function alsoRequires<const Name extends string>(name: Name, ...others: Name[]): Rule<Name> {
  return {
    names: [name, ...others],
    description: `${name} also requires ${list(others, "and")}`,
    broken: ([first, ...rest]) => first === true && rest.includes(false),
  };
}

/** One of these attributes must be set, and no more. */
export function exactlyOneOf<const Name extends string>(...names: Name[]): Rule<Name> {
  return {
    names,
    description: `exactly one of ${list(names, "and")} must be set`,
    broken: (isSet) => noneSet(isSet) || isSet.filter(Boolean).length > 1,
  };
}

/** One or more of these attributes must be set. */
export function atLeastOneOf<const Name extends string>(...names: Name[]): Rule<Name> {
  return { names, description: `at least one of ${list(names, "and")} must be set`, broken: noneSet };
}
