import { isDeepStrictEqual } from "node:util";
import { known, ProviderError } from "terrasmith";
import { serviceTimeouts } from "../../common/fields.js";
import { forgetLeftRecord } from "../../common/init/records.js";
import { createInit, handOver, planSuccessor } from "../../common/init/succession.js";
import { checkTransport } from "../../common/transport/plan.js";
import { enos } from "../../provider.js";
import { initialise, kind, stored } from "./create.js";
import { flags, results, schema } from "./schema.js";

export const vaultInit = enos.resource("vault_init", {
  description:
    "Initialises Vault, once, and holds its keys and root token. They are not marked sensitive, so mark the " +
    "outputs that show them. No edit initialises again, and destroying it leaves Vault as it is.",
  version: 1,
  schema,
  timeouts: { create: serviceTimeouts.create },

  async plan({ plan, config, state, client, warn, privateState }) {
    if (!state) {
      planSuccessor(privateState);
      return checkTransport(plan, client);
    }
    assertNoneEmptied(config, state);
    const flagsIn = (values: object): unknown[] => Object.entries(values).filter(([name]) => name in flags);
    if (known(config) && !isDeepStrictEqual(flagsIn(config), flagsIn(state))) {
      warn(
        "Vault is initialised only once, so this edit changes no key. `vault operator rekey` makes new ones.",
      );
    }
  },
  create(context) {
    const { transport, unit_name, vault_addr: subject } = context.plan;
    const init = { kind, subject, transport, unit: unit_name || "vault", stored };
    return createInit(context, init, (target, inherit) => initialise(target, inherit, context));
  },
  skipReadWhileUnknown: true,
  read: (context) => forgetLeftRecord(context.state.transport, context).then(() => context.state),
  update: () => ({}),
  async delete(context) {
    const { state } = context;
    if (state.root_token)
      await handOver(
        context,
        { kind, transport: state.transport, subject: state.vault_addr },
        stored.read(state),
      );
  },
});

/** A result may be configured anew, as after a rekey. An empty one, such as a variable's default, would only erase. */
function assertNoneEmptied(config: object, state: object): void {
  const isEmpty = (value: unknown): boolean => value === "" || isDeepStrictEqual(value, []);
  const before = new Map(Object.entries(state));
  for (const [name, value] of Object.entries(config)) {
    if (!(name in results) || !isEmpty(value) || isEmpty(before.get(name) ?? "")) continue;
    throw new ProviderError(
      `${name} is empty, which would erase the only copy. Leave it out, or set it to null.`,
      { path: name },
    );
  }
}
