import type { Codec, GrpcMethod } from "../../shared/net/transport.js";
import * as wire from "./generated/environment.js";

function method<Request, Response>(
  name: string,
  request: Codec<Request>,
  response: Codec<Response>,
): GrpcMethod<Request, Response> {
  return { path: `/prodvana.environment.EnvironmentManager/${name}`, request, response };
}

export const linkCluster = method("LinkCluster", wire.LinkRequest, wire.LinkReply);
export const getCluster = method("GetCluster", wire.GetRequest, wire.GetReply);
export const removeCluster = method("RemoveCluster", wire.NameRequest, wire.Empty);
export const configureCluster = method("ConfigureCluster", wire.ConfigureRequest, wire.Empty);
export const getClusterStatus = method("GetClusterStatus", wire.StatusRequest, wire.StatusReply);
export const getAgentToken = method("GetClusterAgentApiToken", wire.NameRequest, wire.TokenReply);
