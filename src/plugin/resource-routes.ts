import type { ResourceDefinition } from "../define/definitions.js";
import { applyResource } from "../lifecycle/calls/apply.js";
import { importResource } from "../lifecycle/calls/import.js";
import { moveResource } from "../lifecycle/calls/move.js";
import { planResource } from "../lifecycle/calls/plan.js";
import { readResource } from "../lifecycle/calls/read.js";
import { upgradeIdentity, upgradeState } from "../lifecycle/calls/upgrade.js";
import { validateConfig } from "../lifecycle/calls/validate-config.js";
import { identitySchema } from "../lifecycle/reconcile/identity.js";
import type { Value } from "../values/value.js";
import * as wire from "./generated/tfplugin6.js";
import { member, type Routes, route } from "./route.js";
import { decode, encode, encodeIdentity, encodeOutcome, encodePath } from "./wire-values.js";

function encodeObject(
  resource: ResourceDefinition,
  object: { state: Value; private: Uint8Array },
): Pick<wire.Imported, "state" | "private" | "identity"> {
  return {
    state: encode(resource.root, object.state),
    private: object.private,
    identity: encodeIdentity(resource, object.state),
  };
}

export const resourceRoutes: Routes = {
  ValidateResourceConfig: route(
    wire.CapableConfigRequest,
    wire.DiagnosticsResponse,
    async (session, request) => {
      const resource = member(session, "resource", request.typeName);
      const { root } = resource;
      const writeOnlyAllowed = request.clientCapabilities?.writeOnlyAttributesAllowed ?? false;
      return encodeOutcome(
        root,
        await validateConfig(session, resource, decode(root, request.config), writeOnlyAllowed),
      );
    },
  ),

  UpgradeResourceState: route(
    wire.UpgradeRequest,
    wire.StateResponse,
    async (session, { typeName, version = 0, stored }) => {
      const resource = member(session, "resource", typeName);
      const result = await upgradeState(session, resource, { version, json: stored?.json });
      return { ...encodeOutcome(resource.root, result), state: encode(resource.root, result.value) };
    },
  ),

  UpgradeResourceIdentity: route(
    wire.UpgradeRequest,
    wire.UpgradeIdentityResponse,
    async (session, { typeName, version = 0, stored }) => {
      const resource = member(session, "resource", typeName);
      const result = await upgradeIdentity(session, resource, { version, json: stored?.json });
      return {
        ...encodeOutcome(resource.root, result),
        identity: { data: encode(identitySchema(resource), result.value) },
      };
    },
  ),

  ReadResource: route(wire.ReadRequest, wire.ReadResponse, async (session, request) => {
    const resource = member(session, "resource", request.typeName);
    const { root } = resource;
    const result = await readResource(session, resource, {
      state: decode(root, request.state),
      private: request.private,
      deferralAllowed: request.clientCapabilities?.deferralAllowed,
    });
    return { ...encodeOutcome(root, result), ...encodeObject(resource, result) };
  }),

  PlanResourceChange: route(wire.PlanRequest, wire.PlanResponse, async (session, request) => {
    const resource = member(session, "resource", request.typeName);
    const { root } = resource;
    const prior = decode(root, request.priorState);
    const result = await planResource(session, resource, {
      prior,
      config: decode(root, request.config),
      private: request.private,
      deferralAllowed: request.clientCapabilities?.deferralAllowed,
    });
    return {
      ...encodeOutcome(root, result),
      plannedState: encode(root, result.planned),
      requiresReplace: result.replace.map((path) => encodePath(root, path)),
      private: result.private,
      // The second plan of a replacement is sent the old object's identity, which the new one need not have.
      identity: prior === null ? undefined : request.identity,
    };
  }),

  ApplyResourceChange: route(wire.ApplyRequest, wire.ApplyResponse, async (session, request) => {
    const resource = member(session, "resource", request.typeName);
    const { root } = resource;
    const result = await applyResource(session, resource, {
      prior: decode(root, request.priorState),
      planned: decode(root, request.plannedState),
      config: decode(root, request.config),
      private: request.private,
    });
    return { ...encodeOutcome(root, result), ...encodeObject(resource, result) };
  }),

  ImportResourceState: route(wire.ImportRequest, wire.ImportResponse, async (session, request) => {
    const resource = member(session, "resource", request.typeName);
    const { root, name } = resource;
    const result = await importResource(session, resource, {
      id: request.id ?? "",
      identity: decode(identitySchema(resource), request.identity?.data),
      deferralAllowed: request.clientCapabilities?.deferralAllowed,
    });
    const imported = { typeName: name, ...encodeObject(resource, result) };
    return { ...encodeOutcome(root, result), imported: result.state === null ? [] : [imported] };
  }),

  MoveResourceState: route(wire.MoveRequest, wire.MoveResponse, async (session, request) => {
    const resource = member(session, "resource", request.typeName);
    const { root } = resource;
    const result = await moveResource(session, resource, {
      provider: request.sourceProvider ?? "",
      type: request.sourceTypeName ?? "",
      version: request.sourceVersion ?? 0,
      json: request.sourceState?.json,
      private: request.sourcePrivate,
    });
    return { ...encodeOutcome(root, result), ...encodeObject(resource, result) };
  }),
};
