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
import * as app from "../api/generated/application.js";
import * as wire from "../api/generated/environment.js";
import * as registry from "../api/generated/registry.js";
import * as channel from "../api/generated/release_channel.js";
import { Applications } from "./applications.js";
import { type ClusterSimulation, serveCluster } from "./cluster.js";
import { Organisation } from "./organisation.js";
import { Registries } from "./registries.js";

export interface ProdvanaSimulation extends Simulation {
  readonly organisation: Organisation;
  readonly applications: Applications;
  readonly registries: Registries;
  readonly cluster: ClusterSimulation;
  /** Spans Prodvana and the cluster. */
  readonly faults: Faults;
  readonly requests: readonly GrpcCall[];
}

export async function simulate(): Promise<ProdvanaSimulation> {
  const { ca, server: tls } = await loopbackCertificates();
  const token = `pvn-${randomBytes(16).toString("hex")}`;
  const organisation = new Organisation();
  const applications = new Applications(organisation);
  const registries = new Registries(organisation);

  function route<Request, Response>(
    method: string,
    request: Codec<Request>,
    response: Codec<Response>,
    handle: (request: Request) => Response,
  ): GrpcRoute {
    return unary({ path: `/prodvana.${method}`, request, response }, (message, call) => {
      if (call.metadata.authorization?.[0] !== `Bearer ${token}`) {
        throw new GrpcStatus("UNAUTHENTICATED", "invalid API token");
      }
      return handle(message);
    });
  }

  const runtimes = "environment.EnvironmentManager";
  const apps = "application.ApplicationManager";
  const channels = "release_channel.ReleaseChannelManager";
  const workflows = "workflow.WorkflowManager";
  const routes = [
    route(`${runtimes}/LinkCluster`, wire.LinkRequest, wire.LinkReply, (request) =>
      organisation.link(request),
    ),
    route(`${runtimes}/GetCluster`, wire.GetRequest, wire.GetReply, (request) => organisation.get(request)),
    route(`${runtimes}/RemoveCluster`, wire.NameRequest, wire.Empty, (request) =>
      organisation.remove(request),
    ),
    route(`${runtimes}/ConfigureCluster`, wire.ConfigureRequest, wire.Empty, (request) =>
      organisation.configure(request),
    ),
    route(`${runtimes}/GetClusterStatus`, wire.StatusRequest, wire.StatusReply, (request) =>
      organisation.status(request),
    ),
    route(`${runtimes}/GetClusterAgentApiToken`, wire.NameRequest, wire.TokenReply, (request) =>
      organisation.agentToken(request),
    ),
    route(`${apps}/GetApplication`, app.ApplicationRequest, app.GetApplicationReply, (request) =>
      applications.get(request),
    ),
    route(`${apps}/GetApplicationConfig`, app.ApplicationRequest, app.GetConfigReply, (request) =>
      applications.config(request),
    ),
    route(
      `${apps}/ConfigureApplication`,
      app.ConfigureApplicationRequest,
      app.ConfigureApplicationReply,
      (request) => applications.configure(request),
    ),
    route(`${apps}/GetApplicationMetadata`, app.ApplicationRequest, app.MetadataReply, (request) =>
      applications.metadata(request),
    ),
    route(`${apps}/SetApplicationMetadata`, app.SetMetadataRequest, wire.Empty, (request) =>
      applications.setMetadata(request),
    ),
    route(`${apps}/DeleteApplication`, app.ApplicationRequest, wire.Empty, (request) =>
      applications.delete(request),
    ),
    route(`${channels}/GetReleaseChannel`, channel.GetChannelRequest, channel.GetChannelReply, (request) =>
      applications.getChannel(request),
    ),
    route(`${channels}/ConfigureReleaseChannel`, channel.ConfigureChannelRequest, wire.Empty, (request) =>
      applications.configureChannel(request),
    ),
    route(`${channels}/DeleteReleaseChannel`, channel.DeleteChannelRequest, wire.Empty, (request) =>
      applications.deleteChannel(request),
    ),
    route(
      `${workflows}/CreateContainerRegistryIntegration`,
      registry.PutRegistryRequest,
      registry.PutRegistryReply,
      (request) => registries.put(request),
    ),
    route(
      `${workflows}/GetContainerRegistryIntegration`,
      wire.NameRequest,
      registry.GetRegistryReply,
      (request) => registries.get(request),
    ),
    route(`${workflows}/DeleteContainerRegistryIntegration`, wire.NameRequest, wire.Empty, (request) =>
      registries.delete(request),
    ),
  ];
  const { host, port, faults, requests, close } = await serveGrpc({ routes, tls });
  const cluster = await serveCluster(tls, faults);

  return {
    env: { PVN_APISERVER_URL: `${host}:${port}`, PVN_API_TOKEN: token, PVN_CA_CERTIFICATE: ca },
    variables: {
      aws_access_key: "AKIASIMULATED",
      aws_secret_key: "simulated-secret-key",
      kube_host: cluster.url,
      kube_token: cluster.token,
      kube_ca_certificate: ca,
    },
    organisation,
    applications,
    registries,
    cluster,
    faults,
    requests,
    async close() {
      await Promise.all([close(), cluster.close()]);
    },
  };
}
