import { Faults } from "../../shared/simulator/faults.js";
import type { Simulation } from "../../shared/simulator/simulation.js";
import { serveKubernetes } from "./kubernetes.js";
import { Machine } from "./machine.js";
import { serveNomad } from "./nomad.js";
import { servePublicIp } from "./public-ip.js";
import { serveSsh } from "./ssh-server.js";

export interface EnosSimulation extends Simulation {
  /** Where commands start, and what `~` means. */
  readonly home: string;
  /** Spans the pod and the Nomad task. */
  readonly faults: Faults;
}

/** A host, a pod and a Nomad task. Commands really run, as the current user, so each admits only a fresh secret. */
export async function simulate(): Promise<EnosSimulation> {
  const machine = new Machine();
  const faults = new Faults();
  const servers = await Promise.all([
    serveSsh(machine),
    serveKubernetes(machine, faults),
    serveNomad(machine, { faults }),
    servePublicIp(),
  ]);
  const [ssh, kubernetes, nomad, publicIp] = servers;
  return {
    env: { ENOS_PUBLIC_IP_SERVICES: publicIp.url },
    variables: {
      ssh_host: `127.0.0.1:${ssh.port}`,
      ssh_user: ssh.user,
      ssh_private_key: ssh.privateKey,
      ssh_host_key: ssh.hostKey,
      kubeconfig_base64: btoa(kubernetes.kubeconfig),
      kubernetes_context: kubernetes.context,
      kubernetes_pod: kubernetes.pod,
      nomad_host: nomad.url,
      nomad_secret_id: nomad.token,
      nomad_allocation_id: nomad.allocation,
      nomad_task_name: nomad.task,
    },
    home: machine.home,
    faults,
    async close() {
      await Promise.all(servers.map((server) => server.close()));
      await machine.close();
    },
  };
}
