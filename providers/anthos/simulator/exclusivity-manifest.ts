import { stringify } from "yaml";

const owner = { type: "object", properties: { id: { type: "string" } } };
const spec = { type: "object", properties: { owner } };

export const membershipCrd: string = stringify({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "memberships.hub.gke.io" },
  spec: {
    group: "hub.gke.io",
    scope: "Cluster",
    names: { kind: "Membership", plural: "memberships", singular: "membership" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", properties: { spec } } },
      },
    ],
  },
});

export function membershipCr(ownerId: string): string {
  return stringify({
    apiVersion: "hub.gke.io/v1",
    kind: "Membership",
    metadata: { name: "membership" },
    spec: { owner: { id: ownerId } },
  });
}
