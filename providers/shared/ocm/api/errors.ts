// What a failure of a request to OCM means.
import { HttpError } from "terrasmith/http";

/** Whether OCM itself refused what was asked. */
export function isRefused(error: unknown): error is HttpError {
  return (
    error instanceof HttpError &&
    (error.status === 400 || error.status === 409) &&
    error.explanation !== undefined
  );
}

/** Whether OCM refused an object because it has one of that name. */
export function isDuplicate(error: unknown): boolean {
  return (
    isRefused(error) &&
    (error.status === 409 || /already exist|duplicate/i.test(error.explanation?.message ?? ""))
  );
}

/** Whether nobody knows if a POST created its object. */
export function isLost(error: unknown): boolean {
  return error instanceof HttpError && error.failure === "lost";
}

/** Whether the same request may succeed later. In an outage, OCM's gateway answers with pages of its own. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof HttpError)) return false;
  const json = error.reply?.json;
  if (error.status === 404) return !error.notFound && !mayBeFromOcm(json);
  return error.transient || (error.failure === "shape" && json === undefined);
}

/** Whether a body is empty or one of OCM's objects. A gateway's has other members, or the `code` of its error. */
function mayBeFromOcm(json: unknown): boolean {
  if (!(json instanceof Object) || "code" in json) return false;
  return "kind" in json || "id" in json || Object.keys(json).length === 0;
}
