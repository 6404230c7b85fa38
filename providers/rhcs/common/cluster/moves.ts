import { type Infer, shape } from "terrasmith/http";

const string = shape.string().optional();

/** What a cluster of `ocm` has stored that the service cannot tell. The first read finds the rest. */
const stored = shape.object({
  id: shape.string(),
  properties: shape.map(shape.string()).optional(),
  aws_account_id: string,
  aws_access_key_id: string,
  aws_secret_access_key: string,
  wait: shape.boolean().optional(),
  version: string,
  timeouts: shape.object({ create: string, read: string, update: string, delete: string }).optional(),
});

/** For `moved` blocks from either type of cluster of `ocm`. */
export function fromOcm<T>(convert: (state: Infer<typeof stored>) => T) {
  return ["ocm_cluster", "ocm_cluster_rosa_classic"].map((type) => ({
    type,
    convert: ({ state }: { state: unknown }): T => convert(stored.read(state)),
  }));
}
