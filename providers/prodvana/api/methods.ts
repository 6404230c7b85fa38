import type { Codec, GrpcMethod } from "../../shared/net/transport.js";
import * as app from "./generated/application.js";
import * as wire from "./generated/environment.js";
import * as registry from "./generated/registry.js";
import * as channel from "./generated/release_channel.js";

function service(service: string) {
  return <Request, Response>(
    name: string,
    request: Codec<Request>,
    response: Codec<Response>,
  ): GrpcMethod<Request, Response> => ({ path: `/prodvana.${service}/${name}`, request, response });
}

const runtimes = service("environment.EnvironmentManager");
export const linkCluster = runtimes("LinkCluster", wire.LinkRequest, wire.LinkReply);
export const getCluster = runtimes("GetCluster", wire.GetRequest, wire.GetReply);
export const removeCluster = runtimes("RemoveCluster", wire.NameRequest, wire.Empty);
export const configureCluster = runtimes("ConfigureCluster", wire.ConfigureRequest, wire.Empty);
export const getClusterStatus = runtimes("GetClusterStatus", wire.StatusRequest, wire.StatusReply);
export const getAgentToken = runtimes("GetClusterAgentApiToken", wire.NameRequest, wire.TokenReply);

const apps = service("application.ApplicationManager");
export const getApplication = apps("GetApplication", app.ApplicationRequest, app.GetApplicationReply);
export const getApplicationConfig = apps("GetApplicationConfig", app.ApplicationRequest, app.GetConfigReply);
export const configureApplication = apps(
  "ConfigureApplication",
  app.ConfigureApplicationRequest,
  app.ConfigureApplicationReply,
);
export const getMetadata = apps("GetApplicationMetadata", app.ApplicationRequest, app.MetadataReply);
export const setMetadata = apps("SetApplicationMetadata", app.SetMetadataRequest, wire.Empty);
export const deleteApplication = apps("DeleteApplication", app.ApplicationRequest, wire.Empty);

const channels = service("release_channel.ReleaseChannelManager");
export const getChannel = channels("GetReleaseChannel", channel.GetChannelRequest, channel.GetChannelReply);
export const configureChannel = channels(
  "ConfigureReleaseChannel",
  channel.ConfigureChannelRequest,
  wire.Empty,
);
export const deleteChannel = channels("DeleteReleaseChannel", channel.DeleteChannelRequest, wire.Empty);

const workflows = service("workflow.WorkflowManager");
export const getRegistry = workflows(
  "GetContainerRegistryIntegration",
  wire.NameRequest,
  registry.GetRegistryReply,
);
export const putRegistry = workflows(
  "CreateContainerRegistryIntegration",
  registry.PutRegistryRequest,
  registry.PutRegistryReply,
);
export const deleteRegistry = workflows("DeleteContainerRegistryIntegration", wire.NameRequest, wire.Empty);
