import { randomBytes } from "node:crypto";
import type { Codec } from "../../shared/net/transport.js";
import { loopbackCertificates } from "../../shared/simulator/certificates.js";
import type { Faults } from "../../shared/simulator/faults.js";
import {
  type GrpcCall,
  type GrpcRoute,
  GrpcStatus,
  serveGrpc,
  unary,
} from "../../shared/simulator/grpc-server.js";
import type { Simulation } from "../../shared/simulator/simulation.js";
import * as wire from "../api/generated/environment.js";
import { Organisation } from "./organisation.js";

export interface ProdvanaSimulation extends Simulation {
  readonly organisation: Organisation;
  readonly faults: Faults;
  readonly requests: readonly GrpcCall[];
}

export async function simulate(): Promise<ProdvanaSimulation> {
  const { ca, server: tls } = await loopbackCertificates();
  const token = `pvn-${randomBytes(16).toString("hex")}`;
  const organisation = new Organisation();

  function route<Request, Response>(
    name: string,
    request: Codec<Request>,
    response: Codec<Response>,
    handle: (request: Request) => Response,
  ): GrpcRoute {
    return unary(
      { path: `/prodvana.environment.EnvironmentManager/${name}`, request, response },
      (message, call) => {
        if (call.metadata.authorization?.[0] !== `Bearer ${token}`) {
          throw new GrpcStatus("UNAUTHENTICATED", "invalid API token");
        }
        return handle(message);
      },
    );
  }

  const routes = [
    route("LinkCluster", wire.LinkRequest, wire.LinkReply, (request) => organisation.link(request)),
    route("GetCluster", wire.GetRequest, wire.GetReply, (request) => organisation.get(request)),
    route("RemoveCluster", wire.NameRequest, wire.Empty, (request) => organisation.remove(request)),
    route("ConfigureCluster", wire.ConfigureRequest, wire.Empty, (request) =>
      organisation.configure(request),
    ),
    route("GetClusterStatus", wire.StatusRequest, wire.StatusReply, (request) =>
      organisation.status(request),
    ),
    route("GetClusterAgentApiToken", wire.NameRequest, wire.TokenReply, (request) =>
      organisation.agentToken(request),
    ),
  ];
  const { host, port, faults, requests, close } = await serveGrpc({ routes, tls });

  return {
    env: { PVN_APISERVER_URL: `${host}:${port}`, PVN_API_TOKEN: token, PVN_CA_CERTIFICATE: ca },
    variables: { aws_access_key: "AKIASIMULATED", aws_secret_key: "simulated-secret-key" },
    organisation,
    faults,
    requests,
    close,
  };
}
