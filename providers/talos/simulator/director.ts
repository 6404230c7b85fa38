import { grpcCodes } from "../../shared/net/transport.js";
import { type GrpcCall, GrpcStatus } from "../../shared/simulator/grpc-server.js";
import type { Origin } from "../api/generated/machine.js";
import type { Machine } from "./machine.js";

export interface Endpoint {
  readonly machine: Machine;
  /** False once the machine has rebooted: a connection from before leads nowhere. */
  isCurrent(): boolean;
  peers(): Machine[];
  /** Whether to answer `node` as if it were `nodes`, with any failure inside the reply. */
  embedsFailures(): boolean;
}

export type Answer<T> = { metadata: Origin | undefined; result?: T };

const READ_ONLY = /\/(Version|ServiceList|EtcdMemberList|Memory|Disks|Events|HealthCheck|Get|List|Watch)$/;

/** Checks the caller's role and takes a call to the machines that its metadata names. */
export async function direct<T>(
  endpoint: Endpoint,
  call: GrpcCall,
  run: (machine: Machine) => T | Promise<T>,
): Promise<Answer<T>[]> {
  if (!endpoint.isCurrent()) throw new GrpcStatus("UNAVAILABLE", "the server is shutting down");
  const serve = async (machine: Machine): Promise<T> => {
    const refusal = machine.refusals[call.path.split("/").at(-1) ?? ""]?.shift();
    if (refusal) throw refusal;
    return run(machine);
  };
  if (!endpoint.machine.config) return [{ metadata: undefined, result: await serve(endpoint.machine) }];

  const roles = call.peer?.subject.split("\n") ?? [];
  const allowed = READ_ONLY.test(call.path) ? ["admin", "operator", "reader"] : ["admin"];
  if (!allowed.some((role) => roles.includes(`O=os:${role}`))) {
    throw new GrpcStatus("PERMISSION_DENIED", "not authorized");
  }

  const { node, nodes } = call.metadata;
  if (!nodes && node && node.length > 1) {
    throw new GrpcStatus("INVALID_ARGUMENT", "node metadata must be single-valued");
  }
  const targets = nodes ?? node ?? [endpoint.machine.address];
  for (const target of targets) {
    if (target === "" || /^[^:]*:\d+$|\]/.test(target)) {
      throw new GrpcStatus("INTERNAL", `invalid target "${target}"`);
    }
  }
  const answers: Answer<T>[] = [];
  for (const hostname of targets) {
    const embedded = nodes !== undefined || endpoint.embedsFailures();
    try {
      const result = await serve(reach(endpoint, hostname));
      answers.push({ metadata: embedded ? { hostname, error: "", status: undefined } : undefined, result });
    } catch (error) {
      if (!embedded || !(error instanceof GrpcStatus)) throw error;
      const status = { code: grpcCodes.indexOf(error.code), message: error.message };
      answers.push({ metadata: { hostname, error: error.message, status } });
    }
  }
  return answers;
}

function reach({ machine, peers }: Endpoint, target: string): Machine {
  if (["127.0.0.1", machine.address, machine.hostname].includes(target)) return machine;
  if (!machine.config?.controlPlane) throw new GrpcStatus("PERMISSION_DENIED", "no request forwarding");
  const peer = peers().find(({ address, hostname }) => target === address || target === hostname);
  if (!peer) {
    throw new GrpcStatus("UNAVAILABLE", `connection error: dial tcp ${target}:50000: connection refused`);
  }
  return peer;
}
