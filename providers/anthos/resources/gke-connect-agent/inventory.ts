import type { PrivateState } from "terrasmith";
import { at, listAt, stringAt } from "../../../shared/http/json.js";
import type { Collection, ObjectRef } from "../../api/objects.js";
import { agentSelector, deploymentKind } from "./deployment.js";
import { appliedObjects } from "./private-state.js";
import { projectLabel, type Site } from "./site.js";

const rbac = "rbac.authorization.k8s.io/v1";

/** Which objects this resource has applied, in order. */
export function recorded(privateState: PrivateState): ObjectRef[] {
  const entries = appliedObjects.get(privateState) ?? [];
  return entries.map(([apiVersion, kind, namespace, name]) => ({ apiVersion, kind, namespace, name }));
}

export function record(privateState: PrivateState, refs: readonly ObjectRef[]): void {
  appliedObjects.set(
    privateState,
    distinct(refs).map(({ apiVersion, kind, namespace = "", name }) => [apiVersion, kind, namespace, name]),
  );
}

export function isSameObject(a: ObjectRef, b: ObjectRef): boolean {
  return a.kind === b.kind && a.name === b.name && a.namespace === b.namespace;
}

/**
 * The agent's objects in the order to delete them, without its namespace. The record is not enough: Google's
 * upgrades bring new names, and other installers left none. With "versioned", the search finds only objects
 * of one release, which the next release replaces.
 */
export async function findObjects(
  site: Site,
  known: readonly ObjectRef[],
  scope: "versioned" | "all",
): Promise<ObjectRef[]> {
  const { cluster, namespace, project } = site;
  const label = (object: unknown, key: string): string | undefined =>
    stringAt(object, "metadata", "labels", key);
  const nameOf = (object: unknown): string => stringAt(object, "metadata", "name") ?? "";
  const isVersioned = (object: unknown): boolean =>
    nameOf(object).startsWith("gke-connect-") &&
    nameOf(object).endsWith(`-${label(object, "version")}`) &&
    (label(object, projectLabel) ?? project) === project;
  const isLocal = (object: unknown): boolean =>
    isVersioned(object) || (scope === "all" && label(object, projectLabel) === project);
  const refsOf = (kind: Collection, objects: unknown[]): ObjectRef[] =>
    objects.map((object) => ({ ...kind, namespace, name: nameOf(object) }));
  const search = async (
    kind: Collection,
    selector: string,
    keep: (object: unknown) => boolean,
  ): Promise<ObjectRef[]> =>
    refsOf(kind, (await cluster.list({ ...kind, namespace }, selector)).filter(keep));

  const bindingKind = { apiVersion: rbac, kind: "ClusterRoleBinding" };
  const bindings = await cluster.list(bindingKind, "version");
  const found = [
    // The agent goes first, because it recreates what it needs.
    ...(await search(deploymentKind, agentSelector, () => true)),
    ...known.toReversed(),
    ...refsOf(bindingKind, bindings.filter(isVersioned)),
    ...(await search({ apiVersion: rbac, kind: "ClusterRole" }, "version", isVersioned)),
    ...(await search({ apiVersion: rbac, kind: "RoleBinding" }, "version", isLocal)),
    ...(await search({ apiVersion: rbac, kind: "Role" }, "version", isLocal)),
  ];
  if (scope === "all") {
    for (const kind of ["Service", "Secret", "ServiceAccount"]) {
      found.push(...(await search({ apiVersion: "v1", kind }, `${projectLabel}=${project}`, () => true)));
    }
  }

  // Cluster-wide names are shared, and an agent in another namespace may have taken them over.
  const inUse = bindings
    .filter((binding) => {
      const homes = listAt(binding, "subjects").flatMap((subject) => at(subject, "namespace") ?? []);
      return homes.length > 0 && !homes.includes(namespace);
    })
    .flatMap((binding) => [
      `ClusterRoleBinding ${nameOf(binding)}`,
      `ClusterRole ${at(binding, "roleRef", "name")}`,
    ]);
  return distinct(found).filter(
    ({ kind, name }) => kind !== "Namespace" && !inUse.includes(`${kind} ${name}`),
  );
}

function distinct(refs: readonly ObjectRef[]): ObjectRef[] {
  return refs.filter((ref, index) => refs.findIndex((other) => isSameObject(ref, other)) === index);
}
