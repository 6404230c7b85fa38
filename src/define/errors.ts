/** An attribute's name, or the names, keys and indexes that lead to a value. */
export type AttributePath = string | readonly (string | number)[];

/** An error that Terraform shows against one attribute. Any other error may be thrown too. */
export class ProviderError extends Error {
  override readonly name: string = "ProviderError";
  readonly path: AttributePath | undefined;

  constructor(message: string, options: { path?: AttributePath; cause?: unknown } = {}) {
    super(message, options);
    this.path = options.path;
  }
}

export interface AlreadyExistsOptions {
  /** The parts of the identity that the plan does not have, such as a computed `id`. */
  readonly identity?: Readonly<Record<string, string | number | bigint | boolean>>;
  /** The import ID, where it is not made of the identity. */
  readonly importId?: string;
  /** `false` leaves out the import command, for an object that this resource could not manage. */
  readonly importable?: boolean;
  /** The object only may exist, as after a lost reply. */
  readonly uncertain?: boolean;
  readonly cause?: unknown;
}

/**
 * Says that `create` met an object that is already there. The user is shown the command that imports it.
 *
 *     throw new AlreadyExistsError(`Pool "${name}" already exists.`, { identity: { id }, cause });
 */
export class AlreadyExistsError extends Error {
  override readonly name: string = "AlreadyExistsError";

  constructor(
    message: string,
    readonly options: AlreadyExistsOptions = {},
  ) {
    super(message, options);
  }
}
