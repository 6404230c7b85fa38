// Waiting for what a service has accepted with a 202, in the words that services use for it.
import { getOwn, isRecord } from "../../values/record.js";
import { path } from "../address.js";
import type { JsonClient } from "../client.js";
import { HttpError } from "../error.js";
import { explainUsually } from "../explain.js";
import type { Reply } from "../reply.js";
import { pollUntil } from "../waits.js";

const underWay =
  /^(accepted|new|not.?started|queued|scheduled|pending|waiting|started|in.?progress|processing|provisioning|creating|updating|deleting)$/i;
const failed = /^(fail(ed|ure)|error(ed)?|cancell?ed|aborted)$/i;

/**
 * Waits for the work behind a reply, if its status is 202, and gives the last JSON. It watches the reply's
 * `Operation-Location` or `Location`, or else `otherwise`: a path, in which `{name}` is that member of the reply.
 * It throws if the `status` or `state` there says that the work failed.
 */
export async function awaitOperation(
  client: JsonClient,
  accepted: Reply | undefined,
  otherwise?: string,
): Promise<unknown> {
  if (accepted?.status !== 202) return accepted?.json;
  const { headers, json, url } = accepted;
  const member = (name: string): unknown => (isRecord(json) ? getOwn(json, name) : undefined);
  const location = headers["operation-location"] ?? headers.location;
  const target = location
    ? new URL(location, url).href
    : otherwise?.replace(/\{(.*?)\}/g, (_all, name: string) => path`${String(member(name) ?? "")}`);
  if (target === undefined) return json;

  // A job that is "running" has not ended, but a server that is "running" has started.
  const isJob = /operation|job|task|action|status|queue/i.test(target.replace(/^\w+:\/\/[^/]*/, ""));
  const look = async (signal: AbortSignal): Promise<Reply> => {
    const reply = await client.request("GET", target, { signal }).catch((error: unknown) => {
      // A job may point to its result when it ends, or be forgotten. The read that follows has the last word.
      if (!(error instanceof HttpError && error.reply && (error.status === 303 || error.notFound)))
        throw error;
      return { ...error.reply, json: { resource_url: error.reply.headers.location } };
    });
    const state = stateOf(reply.json);
    if (failed.test(state)) {
      throw new Error(`The operation ended as ${state}: ${explainUsually(reply)?.message}.`);
    }
    return underWay.test(state) || (isJob && /^running$/i.test(state)) ? { ...reply, status: 202 } : reply;
  };
  return pollUntil(look, { what: "the service to finish" });
}

function stateOf(json: unknown, depth = 0): string {
  if (!isRecord(json)) return "";
  if (typeof json.done === "boolean") return json.done ? (json.error ? "failed" : "") : "pending";
  const state = json.status ?? json.state;
  if (typeof state === "string") return state;
  const members = Object.values(json);
  return depth === 0 && members.length === 1 ? stateOf(members[0], 1) : "";
}
