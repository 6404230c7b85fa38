import { shape } from "terrasmith/http";
import { id, text } from "../../shared/ocm/api/shapes.js";
import { Collection } from "./collection.js";
import { timestamp } from "./timestamp.js";

export const imageMirrors = new Collection(
  "ImageMirror",
  "image_mirrors",
  shape.object({
    id,
    type: shape.string().default("digest"),
    source: text,
    mirrors: shape.list(shape.string()).default([]),
    creation_timestamp: timestamp,
    last_update_timestamp: timestamp,
  }),
);
