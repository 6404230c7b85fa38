// The checks of `talosctl health` that need only the nodes' own word.

import { hostsOf } from "../etcd.js";
import type { MembersReply_Member } from "../generated/machine.js";
import { isHealthy } from "../services.js";
import { STAGES } from "../status.js";
import type { NodeReport } from "./node-report.js";
import type { Findings, Problem } from "./problem.js";

const MiB = 2 ** 20;
/** Talos's own least sizes, after what the kernel and the other partitions take. */
const LEAST = { controlPlaneMemory: 1698 * MiB, workerMemory: 874 * MiB, ephemeral: 3932 * MiB };

/** Each gives the cause of its failure on one node. */
const checks: Record<string, (node: NodeReport) => string | false | undefined> = {
  etcd: (node) => node.controlPlane && serviceProblem(node, "etcd"),
  kubelet: (node) => serviceProblem(node, "kubelet"),
  "boot sequence": ({ stage }) =>
    stage !== undefined &&
    STAGES[stage] !== "running" &&
    `its stage is ${STAGES[stage] ?? stage}, not running`,
  diagnostics: ({ diagnostics }) => diagnostics.join("; "),
  memory: ({ memory, controlPlane }) =>
    shortage("it", memory, controlPlane ? LEAST.controlPlaneMemory : LEAST.workerMemory),
  "disk size": ({ ephemeralSize }) => shortage("its EPHEMERAL volume", ephemeralSize, LEAST.ephemeral),
};

export function checkTalos(nodes: readonly NodeReport[]): Findings {
  const problems = Object.entries(checks).flatMap(([check, problemOf]) =>
    nodes.flatMap((node): Problem[] => {
      const cause = problemOf(node);
      return cause ? [{ check, node: node.host, cause, lasting: check === "memory" }] : [];
    }),
  );
  return { problems: [...problems, ...disagreements(nodes)], others: unlistedMembers(nodes) };
}

function serviceProblem({ services, minor }: NodeReport, id: string): string | undefined {
  const service = services.find((candidate) => candidate.id === id);
  if (!service) {
    // From 1.14 a node can be configured without either. If it is only late, the boot sequence is unfinished.
    if (minor >= 14) return undefined;
    return `it has no such service${id === "etcd" ? ". If it is a worker, list it in worker_nodes" : " yet"}`;
  }
  if (isHealthy(service)) return undefined;
  const reason = service.health?.lastMessage || service.events?.events.at(-1)?.msg;
  const unfounded =
    id === "etcd" && service.state === "Preparing" ? ". Has the cluster been bootstrapped?" : "";
  const state = service.state === "Running" ? "not healthy" : service.state;
  return `the service is ${state}${reason ? ` (${reason})` : ""}${unfounded}`;
}

function shortage(what: string, bytes: number | undefined, least: number): string | undefined {
  if (bytes === undefined || bytes >= least) return undefined;
  return `${what} has ${Math.floor(bytes / MiB)} MiB, and Talos needs ${least / MiB} MiB`;
}

const describeMembers = (members: readonly MembersReply_Member[]): string =>
  members
    .map(
      (member) =>
        `${member.hostname} (${[...hostsOf(member), ...(member.isLearner ? ["learner"] : [])].join(", ")})`,
    )
    .sort()
    .join(", ");

/** Nodes that name different members are in the middle of a change, or were each bootstrapped. */
function disagreements(nodes: readonly NodeReport[]): Problem[] {
  const [first, ...rest] = nodes.flatMap(({ host, members }) =>
    members ? [{ host, view: describeMembers(members) }] : [],
  );
  return rest
    .filter(({ view }) => view !== first?.view)
    .map(({ host, view }) => ({
      check: "etcd members",
      node: host,
      cause: `it sees ${view}, but ${first?.host} sees ${first?.view}`,
    }));
}

/** A node may be listed by another address than etcd knows it by, so the counts must differ too. */
function unlistedMembers(nodes: readonly NodeReport[]): string[] {
  const listed = nodes.filter(({ members }) => members);
  const members = listed[0]?.members ?? [];
  if (members.length <= listed.length) return [];
  const names = new Set(listed.flatMap(({ host, nodename }) => [host, nodename]));
  return members
    .filter((member) => ![member.hostname, ...hostsOf(member)].some((name) => names.has(name)))
    .map(({ hostname }) => hostname);
}
