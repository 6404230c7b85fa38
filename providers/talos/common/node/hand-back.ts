import type { Context } from "terrasmith";
import { Ownership } from "../../api/ownership.js";
import { type Access, glanceAtNode } from "../node-session.js";

/** Replaces a resource's mark, if the node answers and still has it. It runs even after a timeout or Ctrl-C. */
export async function handBack(
  access: Access,
  { from, to }: { from: string; to: string | undefined },
  context: Context,
): Promise<void> {
  const unstoppable = { ...context, signal: new AbortController().signal };
  await glanceAtNode("taking the mark off the node", access, unstoppable, async ({ client }) => {
    const ownership = new Ownership(client);
    try {
      await ownership.inspect();
      if (ownership.owner === from) await ownership.mark(to);
    } finally {
      ownership.release();
    }
  });
}
