import { messageOf } from "terrasmith";
import type { HandlerContext } from "./waits.js";

/** The thumbprint of an OpenID issuer's URL. A failure is a warning at `path`, since the object itself is sound. */
export async function thumbprintOf(
  context: HandlerContext,
  issuer: string,
  path: string[],
): Promise<string | undefined> {
  const { fetchThumbprint } = await import("../api/thumbprint.js");
  try {
    return await fetchThumbprint(context, issuer);
  } catch (error) {
    const cause = messageOf(error).replace(/\.$/, "");
    context.warn(`Could not fetch the thumbprint of ${issuer}: ${cause}. The next refresh tries again.`, {
      path,
    });
    return undefined;
  }
}
