import { type CreateContext, matches } from "terrasmith";
import { ensureAccount, type FoundAccount, findAccount } from "../api/accounts.js";
import type { EnosClient } from "../common/client.js";
import { absolutePath, filled, line, userName } from "../common/fields.js";
import { refreshOrKeep } from "../common/refresh.js";
import { staticId } from "../common/static-id.js";
import { checkTransport } from "../common/transport/plan.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

const path = absolutePath
  .optional()
  .computed()
  .check(filled, (text) => (text.includes(":") ? "must hold no colon" : undefined));

const schema = {
  id: staticId,
  name: userName
    .check(filled)
    .replace()
    .describe("The account's name. The account of an earlier name stays."),
  home_dir: path.describe("Its home folder, which is made for a new account. A change moves no files."),
  shell: path.describe("Its login shell."),
  uid: line
    .optional()
    .computed()
    .check(matches(/^(0|[1-9]\d*)$/, "a number"))
    .describe("Its number."),
  gid: line
    .optional()
    .computed()
    .check(matches(/^\w[\w.-]*$/, "the number or name of a group"))
    .describe(
      "The number or name of its primary group, which must exist. By default, a group of its own name.",
    ),
  transport: transport.unreadable(),
};

type Details = Record<"home_dir" | "shell" | "uid" | "gid", string>;

export const user = enos.resource("user", {
  description:
    "A system account on a host. One that exists is changed to match. Destroying it leaves the account in place.",
  version: 1,
  schema,

  plan: ({ plan, state, client }) => (state ? undefined : checkTransport(plan, client)),
  create: ensure,
  skipReadWhileUnknown: true,
  read: (context) =>
    refreshOrKeep(context, "account was", async (options) => {
      const { state, client } = context;
      const found = await client.targets.use(state.transport, (target) =>
        findAccount(target, state.name, options),
      );
      return found && { name: state.name, ...detailsOf(found, state.gid) };
    }),
  update: ensure,
});

async function ensure(context: CreateContext<typeof schema, EnosClient>): Promise<Details> {
  const { name, home_dir: home, shell, uid, gid, transport } = context.config;
  const wanted = { name, home, shell, uid, gid };
  return detailsOf(
    await context.client.targets.use(transport, (target) => ensureAccount(target, wanted, context)),
    gid,
  );
}

/** A group that was given by its name keeps that spelling. */
function detailsOf({ home, shell, uid, gid, group }: FoundAccount, givenGroup: string | undefined): Details {
  return { home_dir: home, shell, uid, gid: givenGroup === group ? group : gid };
}
