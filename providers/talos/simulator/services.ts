import type { Service } from "../api/generated/machine.js";
import type { Machine } from "./machine.js";

/** What `talosctl services` lists. */
export function servicesOf(machine: Machine): Service[] {
  const service = (id: string, state: string, problem = ""): Service => ({
    id,
    state,
    events: { events: [{ msg: problem || "Health check successful", state }] },
    health: {
      unknown: state !== "Running",
      healthy: state === "Running" && !problem,
      lastMessage: problem,
    },
  });
  const waiting = machine.criProblem
    ? service("etcd", "Waiting", 'Waiting for service "cri" to be "up"')
    : service("etcd", "Preparing", "Running pre state");
  const problem = machine.condition.etcdProblem ?? "context deadline exceeded";
  const etcd = machine.hasEtcd() ? service("etcd", "Running", machine.servesEtcd() ? "" : problem) : waiting;
  return [
    service("apid", "Running"),
    service("cri", "Running", machine.criProblem),
    service("kubelet", "Running", machine.condition.kubeletProblem),
    ...(machine.config?.controlPlane ? [etcd] : []),
  ];
}
