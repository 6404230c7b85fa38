// The shapes of the GKE Hub's replies. It leaves out every value that is empty, zero or false.
import { type Explanation, type Infer, type Reply, shape } from "terrasmith/http";

const text = shape.string().default("");

/** The `name` tells it from a gateway's JSON. */
export const membershipShape = shape.object({
  name: shape.string(),
  /** The UID of the cluster's kube-system namespace. Some tools leave it unset. */
  externalId: text.transform((uid) => uid || undefined),
  state: shape.string().optional().at("state", "code"),
  labels: shape.map(shape.string()).default({}),
});

export type Membership = Infer<typeof membershipShape>;

/** `code` is a gRPC status code. */
const rpcStatus = shape
  .object({ code: shape.integer().default(0), message: text })
  .transform(({ code, message }) => ({ code, message: message || `code ${code}` }));

export const operationShape = shape.object({
  name: shape.string(),
  done: shape.boolean().default(false),
  error: rpcStatus.optional(),
});

/** The Hub's handle on a change that goes on after its request. */
export type Operation = Infer<typeof operationShape>;

/** Gives the text of each object of the Connect Agent. */
export const agentManifestShape = shape
  .object({ manifest: shape.list(shape.object({ manifest: text })) })
  .transform((reply) => reply.manifest.map(({ manifest }) => manifest));

export const exclusivityShape = shape.object({ status: rpcStatus.optional() });

export const exclusivityManifestShape = shape.object({ crdManifest: text, crManifest: text });

const refusal = shape.object({
  message: shape.string().at("error", "message"),
  code: shape.string().optional().at("error", "status"),
});

/** Reads an error in the form of Google's APIs. */
export function explainHub({ json, status }: Reply): Explanation {
  const { message, code } = refusal.read(json);
  return { message, code, foreign: status === 404 && code !== "NOT_FOUND" };
}
