import { once } from "node:events";
import {
  type GrpcCall,
  type GrpcRoute,
  GrpcStatus,
  serverStream,
  unary,
} from "../../shared/simulator/grpc-server.js";
import { Found, Pointer, WatchReply } from "../api/generated/resources.js";
import { direct, type Endpoint } from "./director.js";
import type { Machine } from "./machine.js";
import { kinds } from "./resources.js";

const SERVICE = "/cosi.resource.State";

/** The reading half of the resource API, which a node serves in maintenance mode too. */
export function resourceService(endpoint: Endpoint): GrpcRoute[] {
  async function list(pointer: Pointer, call: GrpcCall): Promise<Found[]> {
    if (call.metadata.nodes && endpoint.machine.config) {
      throw new GrpcStatus("INVALID_ARGUMENT", "the resource API takes one node at a time");
    }
    if (pointer.type.startsWith("MachineConfigs.") && !call.peer?.subject.includes("O=os:admin")) {
      throw new GrpcStatus("PERMISSION_DENIED", "not authorized");
    }
    // These replies have no place for a failure, so it is always the call's own.
    const [answer] = await direct({ ...endpoint, embedsFailures: () => false }, call, (machine) =>
      resourcesOf(machine, pointer),
    );
    return answer?.result ?? [];
  }

  async function get(pointer: Pointer, call: GrpcCall): Promise<Found> {
    const found = (await list(pointer, call)).find(({ resource }) => resource?.metadata?.id === pointer.id);
    if (!found) throw new GrpcStatus("NOT_FOUND", `resource ${pointer.type} ${pointer.id} doesn't exist`);
    return found;
  }

  return [
    unary({ path: `${SERVICE}/Get`, request: Pointer, response: Found }, get),
    serverStream(
      { path: `${SERVICE}/List`, request: Pointer, response: Found },
      async function* (pointer, call) {
        yield* await list(pointer, call);
      },
    ),
    // It tells of one resource as it is now, and of no later change.
    serverStream(
      { path: `${SERVICE}/Watch`, request: Pointer, response: WatchReply },
      async function* (pointer, call) {
        const found = await get(pointer, call);
        yield { events: [] };
        yield { events: [found] };
        if (!call.signal.aborted) await once(call.signal, "abort");
      },
    ),
  ];
}

function resourcesOf(machine: Machine, { namespace, type }: Pointer): Found[] {
  const kind = kinds.find((known) => known.type === type && known.since <= machine.minor);
  if (!kind) throw new GrpcStatus("PERMISSION_DENIED", `resource type "${type}" is not supported`);
  return (kind.namespace === namespace ? kind.of(machine) : []).map(([id, spec]) => ({
    resource: { metadata: { namespace, type, id, version: "1", phase: "running" }, spec },
  }));
}
