import { someText } from "../../shared/ocm/api/shapes.js";

/** An instant to the second, as the origin stores it. Go writes the year 1 for none. */
export const timestamp = someText.transform((instant) =>
  instant?.startsWith("0001-") ? undefined : instant?.replace(/\.\d+/, ""),
);
