import { shape } from "terrasmith/http";
import { id, someText, text } from "../../shared/ocm/api/shapes.js";
import { Collection } from "./collection.js";

export const logForwarders = new Collection(
  "LogForwarder",
  "control_plane/log_forwarders",
  shape.object({
    id,
    s3: shape.object({ bucket_name: text, bucket_prefix: text }).optional(),
    cloudwatch: shape.object({ log_group_name: text, log_distribution_role_arn: text }).optional(),
    applications: shape.list(shape.string()).default([]),
    groups: shape.list(shape.object({ id, version: someText })).default([]),
  }),
);
