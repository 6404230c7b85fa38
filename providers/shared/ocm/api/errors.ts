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
  const isGateways = json === undefined || (json instanceof Object && "code" in json && !error.notFound);
  if (error.status === 404) return isGateways;
  return error.transient || (error.failure === "shape" && json === undefined);
}
