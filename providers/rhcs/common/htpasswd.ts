// The users of an htpasswd identity provider, among them a cluster's first administrator.
import { matches, t } from "terrasmith";
import { oneLine } from "../../shared/ocm/common/spelling.js";

export const username = t
  .string()
  .normalize(oneLine)
  .check(matches(/^[^/:%\r\n]*[^/:%\s][^/:%\r\n]*$/, 'a name on one line, without "/", ":" or "%"'));

/** bcrypt reads no more than 72 bytes. */
export const password = t
  .string()
  .sensitive()
  .normalize(oneLine)
  .check(
    matches(
      /^(?=.*[A-Z])(?=.*[a-z])(?=.*[^A-Za-z])[ -~]{14,72}$/,
      "14 to 72 ASCII characters, with upper case, lower case and a digit or symbol",
    ),
  );

/** Hashes a password as Red Hat's clients do, so that the service never sees it. */
export async function hashPassword(text: string): Promise<string> {
  const { hash } = await import("bcryptjs");
  return hash(text, 10);
}
