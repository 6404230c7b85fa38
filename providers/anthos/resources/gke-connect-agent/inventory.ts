import type { PrivateState } from "terrasmith";
import { shape } from "terrasmith/http";
import {
  type Collection,
  type KubeObject,
  type ObjectRef,
  objectMembers,
  objectShape,
} from "../../api/objects.js";
import { agentSelector, deploymentKind } from "./deployment.js";
import { appliedObjects } from "./private-state.js";
import { projectLabel, type Site } from "./site.js";

const rbac = "rbac.authorization.k8s.io/v1";

const bindingShape = shape.object({
  ...objectMembers,
  role: shape.string().optional().at("roleRef", "name"),
  subjects: shape.list(shape.object({ namespace: shape.string().optional() })).default([]),
});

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
  const isVersioned = ({ name, labels }: KubeObject): boolean =>
    name.startsWith("gke-connect-") &&
    name.endsWith(`-${labels.version}`) &&
    (labels[projectLabel] ?? project) === project;
  const isLocal = (object: KubeObject): boolean =>
    isVersioned(object) || (scope === "all" && object.labels[projectLabel] === project);
  const refsOf = (kind: Collection, objects: KubeObject[]): ObjectRef[] =>
    objects.map(({ name }) => ({ ...kind, namespace, name }));
  const search = async (
    kind: Collection,
    selector: string,
    keep: (object: KubeObject) => boolean,
  ): Promise<ObjectRef[]> =>
    refsOf(kind, (await cluster.list({ ...kind, namespace }, selector, objectShape)).filter(keep));

  const bindingKind = { apiVersion: rbac, kind: "ClusterRoleBinding" };
  const bindings = await cluster.list(bindingKind, "version", bindingShape);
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
      const homes = binding.subjects.flatMap((subject) => subject.namespace ?? []);
      return homes.length > 0 && !homes.includes(namespace);
    })
    .flatMap(({ name, role }) => [`ClusterRoleBinding ${name}`, `ClusterRole ${role}`]);
  return distinct(found).filter(
    ({ kind, name }) => kind !== "Namespace" && !inUse.includes(`${kind} ${name}`),
  );
}

function distinct(refs: readonly ObjectRef[]): ObjectRef[] {
  return refs.filter((ref, index) => refs.findIndex((other) => isSameObject(ref, other)) === index);
}
