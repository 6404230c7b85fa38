import { HttpError, reworded } from "./error.js";
import type { NotFoundRule } from "./options.js";
import type { Sender } from "./sender.js";

/** Throws the error again, unless it is the service's own "not found". */
export async function assertNotFound(
  error: unknown,
  sender: Sender,
  { probe, empty, signal }: NotFoundRule & { readonly signal: AbortSignal | undefined },
): Promise<undefined> {
  if (!(error instanceof HttpError)) throw error;
  if (!(error.notFound || (empty && error.status === 404 && error.reply?.text.trim() === ""))) throw error;
  if (probe === undefined) return undefined;
  try {
    return await sender.send({ method: "GET", path: probe, signal, read: () => undefined });
  } catch (refusal) {
    if (!(refusal instanceof HttpError) || refusal.transient || refusal.status === undefined) throw refusal;
    // Any other refusal, such as a 403, shows that the path is known.
    if (refusal.status !== 404) return undefined;
    const note = `So did ${probe}, which always exists, so the object is not taken to be gone. Check the provider's URL.`;
    throw reworded(error, { note });
  }
}
