import { unescape as decode } from "node:querystring";
import { at, entries, isList, isMapping, spelling, type Tree } from "./tree.js";

/** The end of a name whose value is a secret, or is a text of the user's that may hold one. */
const SECRET_NAME =
  /(key|secret|token|pass(word|wd|phrase)?|pwd|auth|authorization|credentials?|signature|contents?|manifest|environment)$/i;

/**
 * Every secret in a parsed configuration or patch, for masking: a node may quote any part of it in an error.
 * Secrets are told by names and by form, so the kind of document does not matter, nor how it was spelled.
 */
export function secretValues(tree: Tree, name = ""): string[] {
  if (isList(tree)) return tree.flatMap((item) => secretValues(item, name));
  if (isMapping(tree)) {
    // Any header may authenticate.
    const nameOf = (key: string): string => (/headers$/i.test(name) ? "authorization" : key);
    return entries(tree).flatMap(([key, value]) =>
      secretValues(value, key === "value" ? nameOfValue(tree) : nameOf(key)),
    );
  }
  const text = spelling(tree) ?? "";
  const whole = isSecret(name, text) ? [text, text.replace(/^(Basic|Bearer|token) +/i, "")] : [];
  return [...whole, ...text.split(/\s+/).flatMap(secretsInWord)];
}

/** A `value` is named beside it: by the `path` of an RFC 6902 operation, or the `name` of a pod's variable. */
function nameOfValue(mapping: Tree): string {
  const path = spelling(at(mapping, "path"))?.split("/");
  return path?.findLast((step) => !/^-?\d*$/.test(step)) ?? spelling(at(mapping, "name")) ?? "";
}

/** A short `key` is that of a label or a taint. */
const isSecret = (name: string, value: string): boolean =>
  value !== "" && SECRET_NAME.test(name.slice(-20)) && (name !== "key" || value.length >= 16);

/** The password of a URL, and the value of a secret `name=value` in an argument, a variable or a query. */
function secretsInWord(word: string): string[] {
  const assigned = word.split(/[?&]/).flatMap((part) => {
    const equals = part.indexOf("=");
    const value = part.slice(equals + 1);
    return equals > 0 && isSecret(part.slice(0, equals), value) ? [value] : [];
  });
  return [...assigned, ...passwordIn(word)].flatMap((secret) => [secret, decode(secret)]);
}

/** A proxy's URL may lack its scheme, and its password may hold an unescaped `/` or `@`. */
function passwordIn(word: string): string[] {
  const end = word.lastIndexOf("@");
  if (end < 0 || word.startsWith("@sha256:", end)) return [];
  const scheme = word.indexOf("://");
  const user = word.slice(scheme >= 0 && scheme < end ? scheme + 3 : 0, end);
  if (user.includes(":")) return [user.slice(user.indexOf(":") + 1)];
  // A user without a password is a token.
  return scheme >= 0 && !user.includes("/") ? [user] : [];
}
