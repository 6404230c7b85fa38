// From a service's names to Terraform's.
import pluralize from "pluralize";

/** Any name in snake case. It may be empty. */
export function snakeCase(name: string): string {
  return name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/([A-Z]{2,})s(?![a-z])/g, "$1S")
    .replace(/([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3_$2$4")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^_|_$/g, "");
}

/** Words that only look plural, or whose singular nobody uses. */
const uncounted =
  /^(.*data|.*dns|.*ss|tls|https|cors|sms|os|kubernetes|media|k8s|aws|ios|redis|postgres|status|alias)$/;

const inflected = (name: string, inflect: (word: string) => string): string =>
  name.replace(/[a-z0-9]+$/, (word) => inflect(word));

/** A name in snake case, with its last word in the singular. */
export const singular = (name: string): string =>
  inflected(name, (word) =>
    uncounted.test(word)
      ? word
      : /bases$|caches$/.test(word)
        ? word.slice(0, -1)
        : pluralize.singular(word) || word,
  );

/** The name of a list of them, which is never the name itself. */
export function plural(name: string): string {
  const many = inflected(name, pluralize.plural);
  return many === name ? `${name}_list` : many;
}

/** The first of `name`, `name_2` and so on that is not taken. It is then taken. */
export function claim(name: string, taken: Set<string>): string {
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name}_${count}`;
  taken.add(free);
  return free;
}

const metaArguments = /^(connection|count|depends_on|for_each|lifecycle|provider|provisioner|timeouts)$/;

/** The name of an attribute. One that Terraform or JavaScript gives a meaning to ends in `_value`. */
export function attributeName(wire: string, isTop: boolean): string {
  const name = snakeCase(wire).replace(/^(?=\d)/, "_") || "value";
  return name === "constructor" || name === "then" || (isTop && metaArguments.test(name))
    ? `${name}_value`
    : name;
}

/** Whether a value of this name is a secret. */
export const isSecretName = (name: string): boolean =>
  /(^|_)(password|passwd|passphrase|secrets?|token|credentials?|authorization(_header)?|(api|private|secret|access|signing|encryption)_?key)$/.test(
    name,
  ) && !/(page|next|continuation|sync)_token$/.test(name);

/** Whether it names an ID, which may need all of 64 bits. */
export const isIdName = (name: string): boolean => /(^|_)ids?$/.test(name);
