// The calls for data sources, ephemeral resources, functions, list resources and actions.
import { invokeAction, planAction } from "../lifecycle/calls/action.js";
import { readDataSource } from "../lifecycle/calls/data-source.js";
import { closeEphemeral, openEphemeral, renewEphemeral } from "../lifecycle/calls/ephemeral.js";
import { callFunction, parameterAt } from "../lifecycle/calls/function.js";
import { listResources } from "../lifecycle/calls/list.js";
import { validateConfig } from "../lifecycle/calls/validate-config.js";
import * as wire from "./generated/tfplugin6.js";
import { member, type Route, type Routes, route } from "./route.js";
import { decode, encode, encodeIdentity, encodeOutcome, encodeTime } from "./wire-values.js";

function validating(kind: "dataSource" | "ephemeral" | "list" | "action"): Route {
  return route(wire.ConfigRequest, wire.DiagnosticsResponse, async (session, { typeName, config }) => {
    const definition = member(session, kind, typeName);
    return encodeOutcome(
      definition.root,
      await validateConfig(session, definition, decode(definition.root, config)),
    );
  });
}

export const otherRoutes: Routes = {
  ValidateDataResourceConfig: validating("dataSource"),
  ValidateEphemeralResourceConfig: validating("ephemeral"),
  ValidateListResourceConfig: validating("list"),
  ValidateActionConfig: validating("action"),

  ReadDataSource: route(
    wire.ReadDataSourceRequest,
    wire.StateResponse,
    async (session, { typeName, config, clientCapabilities }) => {
      const source = member(session, "dataSource", typeName);
      const { root } = source;
      const result = await readDataSource(session, source, {
        config: decode(root, config),
        ...clientCapabilities,
      });
      return { ...encodeOutcome(root, result), state: encode(root, result.value) };
    },
  ),

  OpenEphemeralResource: route(
    wire.CapableConfigRequest,
    wire.OpenResponse,
    async (session, { typeName, config, clientCapabilities }) => {
      const ephemeral = member(session, "ephemeral", typeName);
      const { root } = ephemeral;
      const result = await openEphemeral(session, ephemeral, {
        config: decode(root, config),
        ...clientCapabilities,
      });
      return {
        ...encodeOutcome(root, result),
        result: encode(root, result.value),
        private: result.private,
        renewAt: encodeTime(result.renewAt),
      };
    },
  ),

  RenewEphemeralResource: route(wire.LeaseRequest, wire.RenewResponse, async (session, request) => {
    const ephemeral = member(session, "ephemeral", request.typeName);
    const result = await renewEphemeral(session, ephemeral, request.private);
    return {
      ...encodeOutcome(ephemeral.root, result),
      private: result.private,
      renewAt: encodeTime(result.renewAt),
    };
  }),

  CloseEphemeralResource: route(wire.LeaseRequest, wire.DiagnosticsResponse, async (session, request) => {
    const ephemeral = member(session, "ephemeral", request.typeName);
    return encodeOutcome(ephemeral.root, await closeEphemeral(session, ephemeral, request.private));
  }),

  CallFunction: route(wire.CallRequest, wire.CallResponse, async (session, request) => {
    const definition = member(session, "function", request.name);
    const args = (request.arguments ?? []).map((argument, position) =>
      decode(parameterAt(definition, position)[0], argument),
    );
    const { value, error } = await callFunction(session, definition, args);
    return error ? { error } : { result: encode(definition.returns, value) };
  }),

  ListResource: route(wire.ListRequest, wire.ListEvent, async (session, request, send) => {
    const definition = member(session, "list", request.typeName);
    const { root, resource } = definition;
    const outcome = await listResources(session, definition, {
      config: decode(root, request.config),
      limit: request.limit || Number.POSITIVE_INFINITY,
      found: ({ name, state }) =>
        send({
          displayName: name,
          identity: encodeIdentity(resource, state),
          resourceObject: request.includeResourceObject ? encode(resource.root, state) : undefined,
        }),
    });
    return outcome.diagnostics.length > 0 ? encodeOutcome(root, outcome) : undefined;
  }),

  PlanAction: route(
    wire.CapableConfigRequest,
    wire.PlanActionResponse,
    async (session, { typeName, config, clientCapabilities }) => {
      const action = member(session, "action", typeName);
      return encodeOutcome(
        action.root,
        await planAction(session, action, decode(action.root, config), clientCapabilities?.deferralAllowed),
      );
    },
  ),

  InvokeAction: route(wire.ConfigRequest, wire.ActionEvent, async (session, { typeName, config }, send) => {
    const action = member(session, "action", typeName);
    const outcome = await invokeAction(session, action, decode(action.root, config), (message) =>
      send({ progress: { message } }),
    );
    return { completed: encodeOutcome(action.root, outcome) };
  }),
};
