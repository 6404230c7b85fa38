import { isDuplicate, LostReplyError } from "../api/errors.js";

export interface Importable {
  /** Such as `Cluster "prod"`. */
  readonly what: string;
  readonly type: string;
  readonly importId: string;
}

/** When a create fails and the object may be there nonetheless, says how to take it over. */
export async function withImportAdvice<T>(
  creation: Promise<T>,
  { what, type, importId }: Importable,
): Promise<T> {
  try {
    return await creation;
  } catch (cause) {
    const argument = /^[\w,.@-]+$/.test(importId) ? importId : `'${importId.replaceAll("'", "'\\''")}'`;
    const command = `terraform import ${type}.<name> ${argument}`;
    if (isDuplicate(cause)) {
      throw new Error(`${what} already exists. To manage it here, import it: ${command}`, { cause });
    }
    if (!(cause instanceof LostReplyError)) throw cause;
    throw new Error(`${what} may have been created. Apply again or, if it exists, import it: ${command}`, {
      cause,
    });
  }
}
