import { type Draft, known } from "terrasmith";
import type { EnosClient } from "../client.js";
import type { transport } from "./schema.js";

/** For a plan that will connect: refuses a transport that cannot work, as far as it is known. */
export async function checkTransport(
  draft: Draft<{ transport: typeof transport }>,
  client: () => Promise<EnosClient | undefined>,
): Promise<void> {
  if (known(draft, "transport")) await (await client())?.targets.check(draft.transport);
}
