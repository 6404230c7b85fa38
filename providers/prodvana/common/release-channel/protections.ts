// A protection of a release channel, to and from the service's attachment.
import { parseDuration } from "terrasmith";
import type { Attachment, Span, Stage } from "../../api/generated/release_channel.js";
import type { Protection } from "./schema.js";

/** `stored` has the attachments that these replace. A deployment's failure behaviour has no attribute, and is kept. */
export function toAttachments(
  protections: readonly Protection[] = [],
  stored: readonly Attachment[] = [],
): Attachment[] {
  return protections.map(
    ({ name = "", ref, pre_approval, post_approval, deployment, post_deployment: after }) => {
      const earlier = stored.find((one) => (one.name || one.ref?.name) === (name || ref.name));
      const stages: (Stage | false | undefined)[] = [
        pre_approval?.enabled && { preApproval: {} },
        post_approval?.enabled && { postApproval: {} },
        deployment?.enabled && (earlier?.stages.find((stage) => stage.deployment) ?? { deployment: {} }),
        after?.enabled && {
          postDeployment: {
            delay: toSpan(after.delay_check_duration),
            duration: toSpan(after.check_duration),
          },
        },
      ];
      const parameters = (ref.parameters ?? []).map((parameter) => ({
        name: parameter.name,
        text: parameter.string_value,
        integer: parameter.int_value?.toString(),
        imageTag: parameter.docker_image_tag_value,
        secret: parameter.secret_value && { reference: parameter.secret_value },
      }));
      return { name, ref: { name: ref.name, parameters }, stages: stages.flatMap((stage) => stage || []) };
    },
  );
}

/** The service has no stage that is turned off, so one that is `known` to be off keeps that spelling. */
export function fromAttachments(attachments: readonly Attachment[], known: readonly Protection[] = []) {
  return attachments.map(({ name, ref, stages }, index) => {
    const isSame = (one: Protection | undefined): boolean =>
      one !== undefined && one.ref.name === ref?.name && (one.name ?? name) === name;
    const earlier = [known[index], ...known].find(isSame);
    const off = <T extends { enabled: boolean }>(stage: T | undefined): T | undefined =>
      stage?.enabled ? undefined : stage;
    const on = (kind: keyof Stage) => (stages.some((stage) => stage[kind]) ? { enabled: true } : undefined);
    const after = stages.find((stage) => stage.postDeployment)?.postDeployment;
    const parameters = (ref?.parameters ?? []).map(({ name, text, integer, imageTag, secret }) => ({
      name,
      string_value: text,
      int_value: integer === undefined ? undefined : BigInt(integer),
      docker_image_tag_value: imageTag,
      secret_value: secret?.reference && { key: secret.reference.key, version: secret.reference.version },
    }));
    return {
      name,
      ref: { name: ref?.name ?? "", parameters },
      pre_approval: on("preApproval") ?? off(earlier?.pre_approval),
      post_approval: on("postApproval") ?? off(earlier?.post_approval),
      deployment: on("deployment") ?? off(earlier?.deployment),
      post_deployment: after
        ? {
            enabled: true,
            delay_check_duration: fromSpan(after.delay),
            check_duration: fromSpan(after.duration),
          }
        : off(earlier?.post_deployment),
    };
  });
}

function toSpan(text: string): Span {
  const milliseconds = parseDuration(text);
  return {
    seconds: Math.floor(milliseconds / 1000),
    nanos: Math.min(Math.round((milliseconds % 1000) * 1e6), 999_999_999),
  };
}

/** As Go writes a duration of a second or more, which is how the origin stored it: `1h0m30s`. */
function fromSpan({ seconds, nanos }: Span = { seconds: 0, nanos: 0 }): string {
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}h` : "";
  const minutes = seconds >= 60 ? `${Math.floor(seconds / 60) % 60}m` : "";
  const fraction = `.${String(nanos).padStart(9, "0")}`.replace(/\.?0*$/, "");
  return `${hours}${minutes}${seconds % 60}${fraction}s`;
}
