import { posix } from "node:path";
import { type CreateContext, t } from "terrasmith";
import { type Infer, shape } from "terrasmith/http";
import { type Attempt, finalJson, JobRecord } from "../api/record.js";
import { quote } from "../api/shell/quote.js";
import { needs } from "../api/shell/snippets.js";
import type { Target } from "../api/target.js";
import { boundaryInstallation, boundaryProgram } from "../common/boundary.js";
import type { EnosClient } from "../common/client.js";
import { forgetLeftRecord, forgetOnceSaved, runInit } from "../common/init/records.js";
import { createInit, handOver, type Inherit, planSuccessor, subjectOn } from "../common/init/succession.js";
import { staticId } from "../common/static-id.js";
import { checkTransport } from "../common/transport/plan.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

const text = t.string().computed().nullable().stable();
const number = t.integer().computed().nullable().stable();

const results = {
  auth_method_id: text.describe("The first auth method's ID."),
  auth_method_name: text.describe("Its name."),
  auth_login_name: text.describe("The administrator's login name."),
  auth_password: text.redact().describe("The administrator's password."),
  auth_scope_id: text.describe("The auth method's scope."),
  auth_user_id: text.describe("The administrator's user ID."),
  auth_user_name: text.describe("The administrator's user name."),
  host_catalog_id: text.describe("The first host catalog's ID."),
  host_catalog_name: text.describe("Its name."),
  host_set_id: text.describe("The first host set's ID."),
  host_set_name: text.describe("Its name."),
  host_id: text.describe("The first host's ID."),
  host_name: text.describe("Its name."),
  host_type: text.describe("Its type."),
  host_scope_id: text.describe("Its scope."),
  login_role_scope_id: text.describe("What Boundary reports as the login role's `scope_id`."),
  login_role_name: text.describe("The login role's name."),
  org_scope_id: text.describe("The first organisation's ID."),
  org_scope_type: text.describe("Its type."),
  org_scope_name: text.describe("Its name."),
  project_scope_id: text.describe("The first project's ID."),
  project_scope_type: text.describe("Its type."),
  project_scope_name: text.describe("Its name."),
  target_id: text.describe("The first target's ID."),
  target_name: text.describe("Its name."),
  target_type: text.describe("Its type."),
  target_scope_id: text.describe("Its scope."),
  target_default_port: number.describe("Its port."),
  target_session_max_seconds: number.describe("How long its sessions may last."),
  target_session_connection_limit: number.describe("How many connections each may make; -1 for any number."),
};

const schema = { id: staticId, ...boundaryInstallation, transport: transport.unreadable(), ...results };

/** What `boundary database init` prints. */
const report = shape.of(results, {
  auth_method_id: ["auth_method", "auth_method_id"],
  auth_method_name: ["auth_method", "auth_method_name"],
  auth_login_name: ["auth_method", "login_name"],
  auth_password: ["auth_method", "password"],
  auth_scope_id: ["auth_method", "scope_id"],
  auth_user_id: ["auth_method", "user_id"],
  auth_user_name: ["auth_method", "user_name"],
  host_catalog_id: ["host_resources", "host_catalog_id"],
  host_catalog_name: ["host_resources", "host_catalog_name"],
  host_set_id: ["host_resources", "host_set_id"],
  host_set_name: ["host_resources", "host_set_name"],
  host_id: ["host_resources", "host_id"],
  host_name: ["host_resources", "host_name"],
  host_type: ["host_resources", "type"],
  host_scope_id: ["host_resources", "scope_id"],
  login_role_scope_id: ["login_role", "scope_id"],
  login_role_name: ["login_role", "name"],
  org_scope_id: ["org_scope", "scope_id"],
  org_scope_type: ["org_scope", "type"],
  org_scope_name: ["org_scope", "name"],
  project_scope_id: ["project_scope", "scope_id"],
  project_scope_type: ["project_scope", "type"],
  project_scope_name: ["project_scope", "name"],
  target_id: ["target", "target_id"],
  target_name: ["target", "name"],
  target_type: ["target", "type"],
  target_scope_id: ["target", "scope_id"],
  target_default_port: ["target", "default_port"],
  target_session_max_seconds: ["target", "session_max_seconds"],
  target_session_connection_limit: ["target", "session_connection_limit"],
});

type Results = Infer<typeof report>;

const kind = "boundary-init";
const stored = shape.of(results);

export const boundaryInit = enos.resource("boundary_init", {
  description:
    "Initialises Boundary's database, once, and holds what that made. The password is not marked sensitive, so " +
    "mark the outputs that show it. No edit initialises again, and destroying it leaves the database as it is.",
  version: 1,
  schema,
  timeouts: { create: "20m" },

  async plan({ plan, state, client, privateState }) {
    if (state) return;
    planSuccessor(privateState);
    await checkTransport(plan, client);
  },
  create(context) {
    const { transport, config_path: subject } = context.plan;
    const init = { kind, subject, transport, unit: "boundary", stored };
    return createInit(context, init, (target, inherit) => initialise(target, inherit, context));
  },
  skipReadWhileUnknown: true,
  read: (context) => forgetLeftRecord(context.state.transport, context).then(() => context.state),
  update: () => ({}),
  delete: ({ state, ...context }) =>
    handOver(context, { kind, transport: state.transport, subject: state.config_path }, stored.read(state)),
});

async function initialise(
  target: Target,
  inherit: Inherit,
  context: CreateContext<typeof schema, EnosClient>,
): Promise<Results> {
  const { plan, warn } = context;
  const name = subjectOn(target, plan.config_path);
  const record = new JobRecord(target, kind, plan.config_path);
  let attempt = await record.find(context);
  if (attempt && resultsOf(attempt)) {
    warn(`An earlier apply initialised the database of ${name}, and its result was collected from there.`);
  } else {
    if (attempt) await record.release(attempt, context);
    attempt = await runInit(record, command(plan), context);
  }
  const made = resultsOf(attempt);
  if (made) {
    forgetOnceSaved(record, attempt, context);
    return made;
  }

  // Boundary says so on standard output, and exits with 0.
  if (/^Database has already been initialized/m.test(attempt.stdout)) {
    await record.forget(attempt.id, context);
    const legacy = await inherit();
    if (!legacy) {
      throw new Error(
        `The database of ${name} is initialised already, and its first password cannot be had again.\n` +
          "Leave this resource out for such a database. After a rename, add a `moved` block.",
      );
    }
    warn(
      `The database of ${name} is initialised already, so the values of the destroyed init of ${legacy.name} were kept.`,
    );
    return stored.read(legacy.result);
  }
  await record.release(attempt, context);
  // It quotes the database's URL when it cannot connect, and prints the password even if a later step fails.
  const said = attempt.stderr.replace(/(:\/\/[^:/\s]*:)\S*@|(password=)[^\s&"]+/g, "$1$2(password) ");
  const kept = attempt.stdout && `What it printed is kept in ${attempt.folder}.`;
  throw new Error([`Could not initialise the database of ${name}.`, said, kept].filter(Boolean).join("\n"));
}

function command(plan: CreateContext<typeof schema>["plan"]): string {
  const program = boundaryProgram(plan);
  return `${needs(program)}
${plan.license ? `export BOUNDARY_LICENSE=${quote(plan.license)}` : ""}
${quote(program)} database init -format json ${quote(`-config=${posix.join(plan.config_path, "boundary.hcl")}`)}`;
}

function resultsOf({ code, stdout }: Attempt): Results | undefined {
  try {
    return code === 0 ? report.read(finalJson(stdout)) : undefined;
  } catch {
    return undefined;
  }
}
