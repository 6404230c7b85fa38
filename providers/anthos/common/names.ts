import { type Check, matches, t } from "terrasmith";

/** Text without the white space around it, such as the newline that `file()` or a heredoc keeps. */
export const trimmed = t.string().normalize((text) => text.trim());

/** The rule for both membership ids and namespaces. */
export const dnsLabel: Check<string> = matches(
  /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/,
  "at most 63 lower-case letters, digits and hyphens, with no hyphen at either end",
);

export const projectId: Check<string> = matches(
  /^[a-z0-9][-a-z0-9.:]*$/,
  'a Google Cloud project\'s ID, such as "my-project", or its number',
);

/** Reads `project/name`, with up to `extra` more parts. The Hub's full name of a membership will do too. */
export function parseImportId(id: string, form: string, extra = 0): [string, string, ...string[]] {
  const short = id.trim().replace(/^(?:.*\/)?projects\/([^/]+)\/locations\/global\/memberships\//, "$1/");
  const [project = "", name = "", ...rest] = short.split("/");
  if (projectId.test(project) || [name, ...rest].some(dnsLabel.test) || rest.length > extra) {
    throw new Error(`The import ID "${id}" must have the form ${form}.`);
  }
  return [project, name, ...rest];
}
