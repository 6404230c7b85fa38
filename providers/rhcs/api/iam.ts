// The trust policies of IAM roles, through AWS's SDK. Import this file on first use: the SDK is slow to load.
import { Agent, type RequestOptions } from "node:https";
import { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { GetRoleCommand, IAMClient } from "@aws-sdk/client-iam";
import { untilAborted } from "terrasmith";
import { openSocket, parseJson, shape } from "terrasmith/http";
import { within } from "../../shared/net/signals.js";

const timeout = 30_000;

/** AWS's SDK for JavaScript knows no `HTTPS_PROXY`, so it is given the connections that OCM's client would make. */
class ProxyAgent extends Agent {
  override createConnection(
    { host, port }: RequestOptions,
    done?: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    const fail = (error: Error): void => done?.(error, new Socket());
    openSocket(new URL(`https://${host}:${port}`)).then((socket) => done?.(null, socket), fail);
  }
}

/** A policy gives one value, or a list of them. */
const several = shape
  .unknown()
  .transform((value): unknown[] => [value].flat())
  .default([]);

const statement = shape.object({
  Effect: shape.string().optional(),
  Action: several,
  Condition: shape.map(shape.map(several)).default({}),
});

function externalIdsIn(policy: unknown): string[] {
  const statements = shape.list(statement).read(shape.object({ Statement: several }).read(policy).Statement);
  return statements
    .filter(
      ({ Effect, Action }) =>
        Effect === "Allow" && Action.some((name) => /^(sts:AssumeRole|sts:\*|\*)$/i.test(`${name}`)),
    )
    .flatMap(({ Condition }) =>
      Object.entries({ ...Condition.StringEqualsIfExists, ...Condition.StringEquals }),
    )
    .flatMap(([key, values]) => (key.toLowerCase() === "sts:externalid" ? values.map(String) : []));
}

const accountOf = (arn = ""): string | undefined => arn.split(":")[4];

/** The external IDs with which a role may be assumed. None means that it asks for none. */
export async function listExternalIds(arn: string, region: string, signal: AbortSignal): Promise<string[]> {
  const iam = new IAMClient({ region, requestHandler: { httpsAgent: new ProxyAgent() } });
  const command = new GetRoleCommand({ RoleName: arn.split("/").at(-1) });
  const { Role: role } = await within(timeout, signal, (abortSignal) =>
    // The search for credentials takes no signal.
    untilAborted(iam.send(command, { abortSignal }), abortSignal),
  ).finally(() => iam.destroy());
  // IAM finds a role by its name, in the account of whoever asks.
  if (accountOf(role?.Arn) !== accountOf(arn)) {
    throw new Error(`the AWS credentials are for account ${accountOf(role?.Arn)}.`);
  }
  return externalIdsIn(parseJson(decodeURIComponent(role?.AssumeRolePolicyDocument ?? "")));
}
