import { checkPlugin } from "../define/check-plugin.js";
import { validateSettings } from "../lifecycle/calls/validate-config.js";
import { fromError } from "../lifecycle/runtime/diagnostics.js";
import type { Session } from "../lifecycle/runtime/session.js";
import { getOwn } from "../values/record.js";
import * as wire from "./generated/tfplugin6.js";
import type { Method } from "./grpc.js";
import { otherRoutes } from "./other-routes.js";
import { resourceRoutes } from "./resource-routes.js";
import { type Routes, route } from "./route.js";
import { encodeFunctions, encodeIdentitySchemas, encodeSchemas } from "./wire-schemas.js";
import { decode, encodeOutcome } from "./wire-values.js";

const providerRoutes: Routes = {
  // Every command asks for the schema first, so checking it here spares the processes that follow.
  GetProviderSchema: route(wire.Empty, wire.SchemaResponse, ({ plugin }) => {
    try {
      checkPlugin(plugin);
    } catch (error) {
      return {
        provider: { block: {} },
        ...encodeOutcome(plugin.provider.root, { diagnostics: [fromError(error, [])] }),
      };
    }
    return encodeSchemas(plugin);
  }),

  GetResourceIdentitySchemas: route(wire.Empty, wire.IdentitySchemasResponse, ({ plugin }) => ({
    schemas: encodeIdentitySchemas(plugin),
  })),

  GetFunctions: route(wire.Empty, wire.FunctionsResponse, ({ plugin }) => ({
    functions: encodeFunctions(plugin),
  })),

  ValidateProviderConfig: route(
    wire.ValidateProviderRequest,
    wire.ValidateProviderResponse,
    async (session, { config }) => {
      const { provider } = session.plugin;
      return encodeOutcome(
        provider.root,
        await validateSettings(session, provider, decode(provider.root, config)),
      );
    },
  ),

  ConfigureProvider: route(
    wire.ConfigureRequest,
    wire.DiagnosticsResponse,
    (session, { config, terraformVersion = "" }) => {
      session.configure(decode(session.plugin.provider.root, config), terraformVersion);
      return {};
    },
  ),

  StopProvider: route(wire.Empty, wire.Empty, (session) => {
    session.stop();
    return {};
  }),
};

const routes: Routes = { ...providerRoutes, ...resourceRoutes, ...otherRoutes };
const health = route(wire.Empty, wire.HealthResponse, () => ({ status: 1 }));
const service = "/tfplugin6.Provider/";

export function findMethod(session: Session, path: string): Method | undefined {
  const found = path.startsWith(service)
    ? getOwn(routes, path.slice(service.length))
    : path === "/grpc.health.v1.Health/Check"
      ? health
      : undefined;
  return found && ((request, send) => found(session, request, send));
}
