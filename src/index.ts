export { deadline } from "./async/deadline.js";
export { messageOf } from "./async/message.js";
export { retry } from "./async/retry.js";
export { sleep, untilAborted } from "./async/sleep.js";
export type { WaitFor } from "./async/wait-for.js";
export type { Context, Logger, PrivateState } from "./define/context.js";
export type { Member, Plugin } from "./define/definitions.js";
export { AlreadyExistsError, ProviderError } from "./define/errors.js";
export { type PrivateValue, privateValue } from "./define/private-value.js";
export { type Provider, provider } from "./define/provider.js";
export type {
  CreateContext,
  DeleteContext,
  PlanContext,
  ReadContext,
  UpdateContext,
} from "./define/resource-contexts.js";
export { t } from "./schema/builders.js";
export {
  atLeast,
  atMost,
  between,
  type Check,
  cidr,
  duration,
  json,
  matches,
  maxLength,
  minLength,
  oneOf,
  url,
} from "./schema/checks.js";
export { computedFrom } from "./schema/computed-from.js";
export { parseDuration } from "./schema/duration.js";
export { sameIgnoring, sameIgnoringCase, sameInstant, sameJson } from "./schema/equalities.js";
export type { Field } from "./schema/field.js";
export { known } from "./schema/known.js";
export { alsoRequires, atLeastOneOf, conflictsWith, exactlyOneOf, type Rule } from "./schema/rules.js";
// The views are here so that an exported schema can be named in a declaration file.
export type {
  Config,
  Draft,
  LeafViews,
  ListViews,
  MapViews,
  ObjectViews,
  Plan,
  Schema,
  State,
  TupleViews,
  Upgraded,
} from "./schema/views.js";
export { isUnknown, Unknown } from "./values/unknown.js";
