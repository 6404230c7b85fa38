import { minLength, t } from "terrasmith";

const name = t.string().check(minLength(1));
const chosen = t.string().optional().computed().nullable().stable();

/** The attributes that the resource and the data source share. */
export const forwarderAttributes = {
  s3: t
    .object({
      bucket_name: name.describe("The bucket."),
      bucket_prefix: chosen.describe("The start of each object's key."),
    })
    .describe("Sends the logs to an S3 bucket."),
  cloudwatch: t
    .object({
      log_group_name: name.describe("The log group."),
      log_distribution_role_arn: name.describe("The IAM role that writes to it."),
    })
    .describe("Sends the logs to CloudWatch."),
  applications: t.list(t.string()).describe("Single applications whose logs are sent."),
  groups: t
    .list(
      t.object({
        id: t.string().describe("The group, such as `api`."),
        version: chosen.describe("The version of its list of applications."),
      }),
    )
    .key("id")
    .describe("Groups of applications whose logs are sent."),
};
