import { exactlyOneOf, known, type Plan, ProviderError } from "terrasmith";
import { logForwarders } from "../api/log-forwarders.js";
import { addChild, awaitCluster, chosenId, cluster } from "../common/children.js";
import { forwarderAttributes } from "../common/log-forwarder.js";
import { rhcs } from "../provider.js";

const schema = {
  cluster,
  id: chosenId,
  s3: forwarderAttributes.s3.optional(),
  cloudwatch: forwarderAttributes.cloudwatch.optional(),
  applications: forwarderAttributes.applications.default([]),
  groups: forwarderAttributes.groups.optional().computed().stable(),
};

const fieldsOf = ({ s3, cloudwatch, applications, groups }: Plan<typeof schema>): object => ({
  s3,
  cloudwatch,
  applications,
  groups,
});

export const logForwarder = rhcs.resource("log_forwarder", {
  description: "Sends the logs of a hosted control plane to S3 or CloudWatch.",
  subcategory: "Logs",
  schema,
  checks: [exactlyOneOf("s3", "cloudwatch")],
  identity: ["cluster", "id"],
  claim: ({ cluster, s3, cloudwatch }) =>
    `log forwarder ${cluster}/${s3 ? `s3/${s3.bucket_name}` : cloudwatch?.log_group_name}`,

  validate({ config }) {
    if (!known(config, "applications", "groups") || config.applications?.length || config.groups?.length)
      return;
    throw new ProviderError("applications or groups must name some logs to send.", { path: "applications" });
  },
  async create(context) {
    const { plan } = context;
    await awaitCluster(context, plan.cluster);
    return addChild(context, logForwarders, {
      what: `A log forwarder to ${plan.s3 ? "S3" : "CloudWatch"}`,
      cluster: plan.cluster,
      fields: fieldsOf(plan),
      isRival: (other) => !other.s3 === !plan.s3,
    });
  },
  read: (context) => logForwarders.find(context, context.state),
  update: (context) => logForwarders.patch(context, context.state, fieldsOf(context.plan)),
  delete: (context) => logForwarders.remove(context, context.state),
});
