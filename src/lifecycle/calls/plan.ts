import type { ResourceDefinition } from "../../define/definitions.js";
import { type Attribute, entriesOf, typeOf } from "../../schema/attribute.js";
import { withDefaults } from "../../schema/defaults.js";
import { fromHandler } from "../../schema/from-handler.js";
import { toHandler } from "../../schema/to-handler.js";
import { identical } from "../../values/fingerprint.js";
import { formatPath, type Path, type Report } from "../../values/path.js";
import { getOwn, isRecord } from "../../values/record.js";
import { type Fields, field, hasUnknown, isFields, type Value } from "../../values/value.js";
import {
  configAgainstState,
  isLeftToProvider,
  planAgainstState,
  replacedPaths,
} from "../planning/changes.js";
import { refuseImmutableChanges } from "../planning/immutable.js";
import { claimOf } from "../planning/keys.js";
import { propose } from "../planning/propose.js";
import { isChanged, needsUpdate, type PlannedChange } from "../planning/updates.js";
import { withWriteOnly } from "../planning/write-only.js";
import { equivalent } from "../reconcile/compare.js";
import type { Comparison } from "../reconcile/comparison.js";
import { type Call, type Outcome, runCall } from "../runtime/call.js";
import { defer } from "../runtime/deferral.js";
import { bugNotice } from "../runtime/diagnostics.js";
import { PrivateData } from "../runtime/private-state.js";
import type { Session } from "../runtime/session.js";

export interface PlanRequest {
  /** Null to destroy. */
  readonly config: Value;
  /** Null to create. */
  readonly prior: Value;
  readonly private: Uint8Array | undefined;
  readonly deferralAllowed?: boolean | undefined;
}

export interface Planned {
  readonly planned: Value;
  readonly replace: readonly Path[];
}

/** What the `plan` hook asked for. */
interface Amendments {
  readonly values: Fields;
  readonly replace: ReadonlySet<string>;
}

/** Plans a create, an update, a replacement or a destroy: first from the schema, then with the `plan` hook. */
export async function planResource(
  session: Session,
  resource: ResourceDefinition,
  request: PlanRequest,
): Promise<Planned & Outcome & { private: Uint8Array }> {
  const { root } = resource;
  const { config, prior, deferralAllowed } = request;
  const privateState = new PrivateData(request.private);
  let declared: Planned = { planned: null, replace: [] };

  const run = async (call: Call): Promise<Planned> => {
    call.watch(root, config, prior);
    if (prior === null) session.standIn.assertCreatable(resource);
    else session.standIn.assertOwn(resource, privateState);
    if (prior !== null) session.standIn.assertNotRedirected(resource, config, prior);
    if (config === null) {
      noteClaim(call, resource, prior, "destroyed");
      if (prior === null || !resource.planDestroy) return declared;
      const refuseRecreation = (reason: string): void => noteRecreation(call, resource, prior, reason);
      const context = { state: toHandler(root, prior), privateState, refuseRecreation };
      await call.invoke({ name: "planDestroy", handler: resource.planDestroy, client: "lazy", context });
      return declared;
    }
    declared = derive(resource, request, privateState.imported, { values: {}, replace: new Set() });
    if (prior !== null && declared.replace.length === 0) {
      refuseImmutableChanges(call, root, { config, prior, imported: privateState.imported });
      if (call.failed) return declared;
    }
    if (prior !== null && privateState.imported) {
      const change = { config, planned: declared.planned, prior, imported: true };
      warnOfFilledIn(call, root, change, resource.update !== undefined && needsUpdate(root, change));
    }
    if (!hasUnknown(config)) noteClaim(call, resource, declared.planned, "kept");
    if (!hasUnknown(config) && prior === null) noteRecreation(call, resource, declared.planned);
    if (!resource.plan) return declared;

    const replace = new Set<string>();
    const kept: Record<string, Value> = {};
    const context = {
      config: toHandler(root, config),
      plan: toHandler(root, withWriteOnly(root, declared.planned, config)),
      state: toHandler(root, prior),
      refreshed: session.refreshed,
      replacing: declared.replace.length > 0,
      replace(...names: string[]): void {
        for (const name of names) replace.add(name);
      },
      keep(...names: string[]): void {
        for (const name of names) {
          const [configured, stored] = [field(config, name), field(prior, name)];
          // Terraform takes the stored value for the configured one only if both are there.
          if (configured !== null && stored !== null && !hasUnknown(configured)) kept[name] = stored;
        }
      },
      privateState,
      defer,
    };
    const result = await call.invoke({ name: "plan", handler: resource.plan, client: "lazy", context });
    const values = { ...kept, ...(isRecord(result) && amendedValues(resource, result, request)) };
    if (Object.keys(values).length === 0 && replace.size === 0) return declared;
    return derive(resource, request, privateState.imported, { values, replace });
  };
  const outcome = await runCall(session, resource, { run, deferralAllowed, otherwise: () => declared });
  return { ...outcome, private: privateState.bytes() };
}

/** Works out the planned value, and what forces replacement, from the configuration and the state. */
function derive(
  resource: ResourceDefinition,
  { config, prior }: PlanRequest,
  imported: boolean,
  amendments: Amendments,
): Planned {
  const { root, update } = resource;
  const wanted = withDefaults(root, config);
  const how = configAgainstState(imported);
  const replace: Path[] = [];
  let changing = prior === null;

  for (const [name, attribute] of prior === null ? [] : entriesOf(root)) {
    const amended = getOwn(amendments.values, name);
    const [value, comparison]: [Value, Comparison] =
      amended === undefined ? [field(wanted, name), how] : [amended, planAgainstState(imported)];
    const stored = field(prior, name);
    const presenceCounts = update !== undefined && !imported;
    if (equivalent(attribute, value, stored, { ...comparison, presenceCounts })) continue;
    const replaces = (!update && !attribute.immutable) || amendments.replace.has(name);
    const fixed = replaces ? { ...attribute, replace: true } : attribute;
    const pathsFrom = (from: Value): Path[] => replacedPaths(fixed, value, from, [name], comparison);
    // Handlers see a stored null as the default, so filling that in is no reason to replace anything.
    const paths = pathsFrom(withDefaults(attribute, stored)).length > 0 ? pathsFrom(stored) : [];
    replace.push(...paths);
    changing ||= update !== undefined || paths.length > 0;
  }
  const proposed = propose(root, wanted, prior ?? undefined, config, { changing, how });
  return { planned: isFields(proposed) ? { ...proposed, ...amendments.values } : proposed, replace };
}

/** The hook's result, held to Terraform's rules so that a mistake is named here. */
function amendedValues(
  { name, root }: ResourceDefinition,
  result: Record<string, unknown>,
  { config, prior }: PlanRequest,
): Fields {
  const report: Report = (path, problem) => {
    throw new Error(
      `In what the plan hook of ${name} returned, ${formatPath(path)} ${problem}.\n${bugNotice}`,
    );
  };
  const values: Record<string, Value> = {};
  for (const [key, attribute] of entriesOf(root)) {
    const given = getOwn(result, key);
    if (given === undefined || !attribute.computed) continue;
    const value = fromHandler(attribute, given, [key], { report, omitted: null });
    const [configured, stored] = [field(config, key), field(prior, key)];
    const means = (other: Value): boolean => equivalent(attribute, value, other, planAgainstState(false));
    if (isLeftToProvider(attribute, configured)) {
      values[key] = prior !== null && means(stored) ? stored : value;
    } else if (identical(value, configured, typeOf(attribute))) continue;
    else if (stored !== null && means(stored)) values[key] = stored;
    else if (!means(configured)) {
      report([key], "is configured, so can be planned only as configured or as it is in state");
    }
  }
  return values;
}

/** Warns when one plan destroys an object through one address and keeps it through another. */
function noteClaim(call: Call, resource: ResourceDefinition, value: Value, fate: "kept" | "destroyed"): void {
  const claim = resource.delete && claimOf(resource, value);
  const { plan: claims, apply } = call.session.claims;
  // During an apply, Terraform plans the destroy of a replaced object again, and the delete then says what it did.
  if (claim === undefined || claims[fate].has(claim) || apply.kept.has(claim)) return;
  claims[fate].add(claim);
  if (!claims.kept.has(claim) || !claims.destroyed.has(claim)) return;
  call.diagnostics.push({
    severity: "warning",
    summary: `This plan destroys the object of a ${resource.name} that another address also manages`,
    detail:
      "The object may be deleted and then made again. If the resource was renamed, or its key changed, add a `moved` block. To let go of the old address only, use a `removed` block with `destroy = false`.",
    path: [],
  });
}

/**
 * Notes a create, or with a reason a destroy that rules one out, and fails whichever of the two is planned second.
 * Terraform may apply them in either order, so the plan is the only safe place to stop them.
 */
function noteRecreation(call: Call, resource: ResourceDefinition, value: Value, reason?: string): void {
  const claim = resource.planDestroy && claimOf(resource, value);
  const { plan: claims, apply } = call.session.claims;
  if (claim === undefined || apply.kept.has(claim)) return;
  if (reason === undefined) claims.created.add(claim);
  else claims.final.set(claim, reason);
  if (!claims.created.has(claim) || !claims.final.has(claim)) return;
  throw new Error(
    `This plan destroys the object of a ${resource.name}, and creates it again at another address.\n` +
      `${claims.final.get(claim)} If the resource was renamed, or its key changed, add a \`moved\` block.`,
  );
}

/** Warns of each value that an import could not read, and that this plan records without sending it. */
function warnOfFilledIn(
  call: Call,
  root: Attribute,
  change: PlannedChange & { config: Value },
  updates: boolean,
): void {
  const { config, prior } = change;
  for (const [name, attribute] of entriesOf(root)) {
    const same = (imported: boolean): boolean =>
      equivalent(attribute, field(config, name), field(prior, name), {
        ...configAgainstState(imported),
        presenceCounts: !imported,
      });
    if (field(config, name) === null || same(false) || !same(true)) continue;
    if (updates && isChanged(root, name, change)) continue;
    call.diagnostics.push({
      severity: "warning",
      summary: `${name} is taken on trust`,
      detail:
        "The import could not read all of it, so the configured value is recorded as the one that the service has. Filling it in sends nothing; later changes take effect as usual.",
      path: [name],
    });
  }
}
