// The conventions of a Kubernetes API server, for a JSON client.
import { type ClientOptions, type Explanation, type Paging, type Reply, shape } from "terrasmith/http";
import type { ClusterAccess } from "./cluster-access.js";

const status = shape.object({
  kind: shape.enum(["Status"]),
  message: shape.string().default("it gave no reason"),
  code: shape.string().optional().at("reason"),
});

/** Only a `Status` object is the server's own word. */
export function explainStatus(reply: Reply): Explanation {
  const { message, code } = status.read(reply.json);
  return { message, code, foreign: reply.status === 404 && code !== "NotFound" };
}

/** A list has a `kind`, which tells an empty one from a gateway's JSON. */
export const listPaging: Paging = {
  style: "cursor",
  parameter: "continue",
  size: { parameter: "limit", value: 250 },
  page: shape.object({
    kind: shape.string(),
    items: shape.list(shape.unknown()).default([]),
    next: shape.string().optional().at("metadata", "continue"),
  }),
};

/** The settings of a client for a kubeconfig's context. After a 401 its credential plugin runs again. */
export function clientOptionsOf(access: ClusterAccess): ClientOptions {
  return {
    url: access.server,
    proxy: access.proxy,
    auth: {
      credentials: ({ signal }) => access.credentials(signal),
      forget() {
        access.forget();
        return true;
      },
    },
    explain: explainStatus,
    paging: listPaging,
  };
}
