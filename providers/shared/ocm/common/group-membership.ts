// A user's place in a group of administrators. The providers differ only in what a change does.
import { type CreateContext, type DeleteContext, matches, minLength, type PlanContext, t } from "terrasmith";
import { resolveCluster } from "../api/clusters.js";
import type { Connection, RequestContext } from "../api/connection.js";
import { addMember, isMember, listGroups, type Membership, removeMember } from "../api/groups.js";
import { reportExisting } from "./already-exists.js";
import { childTimeouts, clusterForReplacement, clusterId } from "./child.js";
import { assertOffered, withClient } from "./replacements.js";
import { waitUntilReady } from "./waits.js";

const form = "cluster,group,user";

/** The group may be left out if the user is in only one. A user's name may itself hold commas. */
async function parse(context: RequestContext & { readonly id: string }): Promise<Membership> {
  const [idOrName, second, ...rest] = context.id.trim().split(",");
  if (!idOrName || !second) throw new Error(`The import ID must be "${form}" or "cluster,user".`);
  const cluster = await resolveCluster(context, idOrName);
  const groups = await listGroups(context, cluster);
  if (rest.length > 0 && groups.includes(second)) return { cluster, group: second, id: rest.join(",") };

  const id = [second, ...rest].join(",");
  const joined: string[] = [];
  for (const group of groups) if (await isMember(context, { cluster, group, id })) joined.push(group);
  const [group, another] = joined;
  if (group && !another) return { cluster, group, id };
  throw new Error(
    group
      ? `User "${id}" is in ${joined.join(" and ")}. Say which, with an import ID of the form "${form}".`
      : `User "${id}" is in none of the cluster's groups (${groups.join(", ")}). The import ID is "${form}".`,
  );
}

/** The schema, in which a change either replaces the membership or is refused. */
export const membershipSchema = (onChange: "replace" | "immutable") => ({
  cluster: clusterId[onChange](),
  group: t
    .string()
    [onChange]()
    .check(minLength(1))
    .describe("The group: `dedicated-admins` or `cluster-admins`."),
  user: t
    .string()
    [onChange]()
    .check(
      matches(
        /^(?!(~|\.\.?)$)[^:/%\r\n]+$/,
        'a name on one line, without ":", "/" or "%", and not "~", "." or ".."',
      ),
    )
    .describe("The user's name at the identity provider."),
  id: t.string().computed().stable().describe("Identifier of the membership, which is the user's name."),
});

type Schema = ReturnType<typeof membershipSchema>;
type Stored = DeleteContext<Schema, Connection, keyof Membership>;

/** All of the resource but its schema. */
export const membership = {
  description: "A user's place in one of a cluster's groups of administrators.",
  identity: ["cluster", "group", "id"] as const,
  import: { form, parse },
  timeouts: childTimeouts,
  claim: ({ cluster, group, user }: Record<"cluster" | "group" | "user", string>) =>
    `member ${cluster}/${group}/${user}`,

  async plan(context: PlanContext<Schema, Connection>) {
    const service = context.replacing && (await withClient(context));
    const cluster = service && (await clusterForReplacement(service, context.config.cluster));
    if (cluster && cluster.state === "ready")
      await assertOffered("group", context.config.group, () => listGroups(service, cluster.id));
  },
  async create(context: CreateContext<Schema, Connection, "id">) {
    const { cluster, group, user: id } = context.plan;
    await waitUntilReady(context, cluster);
    await addMember(context, { cluster, group, id }).catch(
      reportExisting(`The membership of "${id}" in ${group}`, `${cluster},${group},${id}`),
    );
    return { id };
  },
  async read(context: Stored) {
    const { state } = context;
    return (await isMember(context, state)) ? { ...state, user: state.id } : undefined;
  },
  delete: (context: Stored) => removeMember(context, context.state),
};
