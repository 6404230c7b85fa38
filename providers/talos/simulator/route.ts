import type { Codec } from "../../shared/net/transport.js";
import { type GrpcRoute, GrpcStatus } from "../../shared/simulator/grpc-server.js";
import type { Origin } from "../api/generated/machine.js";
import { direct, type Endpoint } from "./director.js";
import type { Machine } from "./machine.js";
import type { NodeConfig } from "./node-config.js";

export const MACHINE_SERVICE = "/machine.MachineService";

/** Declares a unary method of the machine service. `blank` is the item of a machine that failed. */
export type Route = <Request, Item extends object>(
  name: string,
  request: Codec<Request>,
  response: Pick<Codec<{ messages: (NoInfer<Item> & { metadata: Origin | undefined })[] }>, "encode">,
  blank: Item,
  run: (machine: Machine, request: Request) => Item | Promise<Item>,
) => GrpcRoute;

export function routesOf(endpoint: Endpoint): Route {
  return (name, request, response, blank, run) => ({
    path: `${MACHINE_SERVICE}/${name}`,
    async *serve(bytes, call) {
      const answers = await direct(endpoint, call, (machine) => run(machine, request.decode(bytes)));
      yield response
        .encode({ messages: answers.map(({ metadata, result }) => ({ ...(result ?? blank), metadata })) })
        .finish();
    },
  });
}

/** The configuration, for a call that only a control plane node answers. */
export function controlPlaneOf(machine: Machine, api: string): NodeConfig {
  const config = machine.configured();
  if (!config.controlPlane) {
    throw new GrpcStatus("UNIMPLEMENTED", `${api} is only available on control plane nodes`);
  }
  return config;
}
