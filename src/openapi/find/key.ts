// Which member of an object is the one that goes in its path.
import { Unmappable } from "../model.js";
import { MarkError } from "../read/marks.js";
import { descriptionOf, propertyOf, type Schema } from "../read/schema.js";
import { type Group, parametersIn } from "./groups.js";
import { snakeCase } from "./names.js";

/** Whether a schema says that it is deprecated, by the keyword or in words. */
export const isDeprecated = (schema: Schema | undefined): boolean =>
  schema?.facts.deprecated === true || /^\W*deprecated\b/i.test(descriptionOf(schema) ?? "");

const ids = ["id", "uuid", "uid", "gid", "sid"];
const names = ["name", "slug", "key", "username", "login", "handle", "code"];

/** The service's name for the member that the item's last parameter stands for. */
export function keyOf(group: Group, read: Schema | undefined, create: Schema | undefined): string {
  const { marks, noun, path } = group;
  const members = [
    ...new Set([...(read?.properties.keys() ?? []), ...(create?.properties.keys() ?? [])]),
  ].filter((name) => {
    const { kind } = propertyOf(read, name) ?? propertyOf(create, name) ?? {};
    return kind === "string" || kind === "integer" || kind === "number";
  });
  if (marks.key !== undefined) {
    if (members.includes(marks.key)) return marks.key;
    throw new MarkError(`In ${path}, the key "${marks.key}" is not a string or number of the object.`);
  }

  const given = parametersIn(path).at(-1) ?? "";
  const parameter = (group.read ?? group.delete)?.parameters.findLast(
    ({ place, name }) => place === "path" && name === given,
  );
  const word = snakeCase(given);
  const last =
    word
      .replace(/_or_.*/, "")
      .split("_")
      .at(-1) ?? "";
  const says = `${last} ${parameter?.description ?? ""}`;
  const isName =
    parameter?.schema.kind !== "integer" &&
    (/(name|slug|key|login|handle)$/.test(last) || (/name|slug/i.test(says) && !/\b(uu)?id\b/i.test(says)));
  const matching = (candidates: readonly string[]): string[] =>
    candidates.flatMap((one) => members.filter((name) => snakeCase(name) === one));
  const isSent = (name: string): boolean =>
    Boolean(create?.properties.has(name) && read?.properties.has(name));
  const byName = [
    ...matching(names),
    ...members.filter(
      (name) =>
        /_name$/.test(snakeCase(name)) &&
        !/^(full|display|first|last)/.test(name) &&
        isSent(name) &&
        !isDeprecated(propertyOf(read, name)),
    ),
  ];

  // A guess that an {index} is the ID could read, and then delete, another object.
  const isId = /(id|identifier|pk)$/.test(last) || noun.endsWith(word);
  const byId = isId ? matching([...ids, `${noun}_id`, ...(noun.endsWith(word) ? names : [])]) : [];

  const [key] = [
    ...matching([word, last].filter((one) => one !== noun || !isName || names.includes(one))),
    ...(isName
      ? [...byName.filter(isSent), ...byName]
      : /^(index|num|no)$/.test(last)
        ? matching(["number"])
        : byId),
  ];
  if (key !== undefined) return key;
  throw new Unmappable(
    `no member of the object is known to be the {${given}} of its path; name one as key in an overlay`,
  );
}
