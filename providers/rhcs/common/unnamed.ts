import { AlreadyExistsError } from "terrasmith";
import { HttpError } from "terrasmith/http";
import { isTransient } from "../../shared/ocm/api/errors.js";
import type { HandlerContext } from "../../shared/ocm/common/waits.js";

/** How far this machine's clock may be ahead of the service's. */
const skew = 60_000;

interface Unnamed<T> {
  /** Such as "The DNS domain". */
  readonly what: string;
  send(): Promise<T>;
  /** The organization's objects that are like the one asked for. */
  listAlike(): Promise<{ id: string; created?: string | undefined }[]>;
}

/**
 * Creates an object that has no name. After a lost reply, only its age tells it from somebody else's, which is
 * too little to take it over. So the error names the candidates, and the look for them outlasts an outage.
 */
export async function createUnnamed<T>(
  context: HandlerContext,
  { what, send, listAlike }: Unnamed<T>,
): Promise<T> {
  const start = new Date();
  try {
    return await send();
  } catch (cause) {
    if (!(cause instanceof HttpError && cause.uncertain)) throw cause;
    const alike = await context
      .waitFor("OCM to say what it made", listAlike, { retryOn: isTransient, timeout: 10 * 60_000 })
      .catch(() => {
        const advice = `Look for one from ${start.toISOString()}, and import it if it is there.`;
        throw new Error(`${what} may have been created. ${advice}`, { cause });
      });
    const recent = alike.filter(({ created = "" }) => Date.parse(created) >= start.getTime() - skew);
    const [first] = recent;
    if (!first) throw cause;
    const candidates = recent.map(({ id, created }) => `${id}, made at ${created}`).join("; ");
    throw new AlreadyExistsError(`${what} may have been created, and be ${candidates}.`, {
      importId: first.id,
      uncertain: true,
      cause,
    });
  }
}
