import { parseJson, shape } from "terrasmith/http";
import type { Readiness } from "./service/systemd.js";
import { ExitError, shell } from "./shell/capture.js";
import { quote } from "./shell/quote.js";

const checksShape = shape.list(
  shape.object({ node: shape.string().at("Node"), id: shape.string().at("CheckID") }),
);

/** The agent is ready once it is a healthy member of a cluster that has a leader, and `servers` voters. */
export function consulReadiness(program: string, servers: number): Readiness<object> {
  // Without a handler, `watch` prints its answer once.
  const text = `uname -n && printf '\\000' && ${quote(program)} operator raft list-peers && printf '\\000' &&
${quote(program)} watch -type=checks -state=passing`;
  return async (target, options) => {
    let output: string;
    try {
      output = await shell(target, "Asking Consul for its health", text, options);
    } catch (error) {
      if (error instanceof ExitError) return options.notYet(error.said);
      throw error;
    }
    const [host = "", table = "", checks = ""] = output.split("\0").map((part) => part.trim());
    const peers = [...table.matchAll(/\s(leader|follower)\s+(true|false)\b/g)];
    const voters = peers.filter(([, , isVoter]) => isVoter === "true").length;
    const healthy = checksShape.read(parseJson(checks) ?? []).filter(({ id }) => id === "serfHealth");

    if (!peers.some(([, role]) => role === "leader")) return options.notYet("The cluster has no leader.");
    if (voters < servers) return options.notYet(`${voters} of ${servers} servers can vote.`);
    if (healthy.length < servers) return options.notYet(`${healthy.length} of ${servers} nodes are healthy.`);
    const isMember = healthy.some(({ node }) => node.toLowerCase() === host.toLowerCase());
    return isMember ? {} : options.notYet(`Node ${host} is not healthy.`);
  };
}
