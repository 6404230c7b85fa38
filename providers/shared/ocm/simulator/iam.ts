// AWS IAM, as far as rhcs asks it: `GetRole`, in the query protocol.
import { type HttpResponse, type HttpServer, serveHttp } from "../../simulator/http-server.js";

export interface IamSimulator extends HttpServer {
  /** The trust policy of each role, by its name. */
  readonly roles: Map<string, unknown>;
  /** What points AWS's SDK at it, and at nothing else. */
  readonly env: Record<string, string>;
}

const accessKeyId = "AKIASIMULATED";

function xml(status: number, body: string): HttpResponse {
  return { status, headers: { "content-type": "text/xml" }, body };
}

function refusal(status: number, code: string, message: string): HttpResponse {
  const error = `<Type>Sender</Type><Code>${code}</Code><Message>${message}</Message>`;
  return xml(status, `<ErrorResponse><Error>${error}</Error></ErrorResponse>`);
}

/** Serves the roles of one account. Signatures are not checked, only the key that they name. */
export async function startIam(account = "123456789012"): Promise<IamSimulator> {
  const roles = new Map<string, unknown>();
  const server = await serveHttp({
    handle({ text, headers }) {
      const { Action, RoleName = "" } = Object.fromEntries(new URLSearchParams(text));
      if (!headers.authorization?.includes(`Credential=${accessKeyId}/`)) {
        return refusal(403, "InvalidClientTokenId", "The access key is not known.");
      }
      if (Action !== "GetRole") return refusal(400, "InvalidAction", "Only GetRole is simulated.");
      if (!roles.has(RoleName)) return refusal(404, "NoSuchEntity", "No role has that name.");
      const role =
        `<RoleName>${RoleName}</RoleName><Arn>arn:aws:iam::${account}:role/${RoleName}</Arn>` +
        `<AssumeRolePolicyDocument>${encodeURIComponent(JSON.stringify(roles.get(RoleName)))}</AssumeRolePolicyDocument>`;
      return xml(
        200,
        `<GetRoleResponse><GetRoleResult><Role>${role}</Role></GetRoleResult></GetRoleResponse>`,
      );
    },
  });
  const env = {
    AWS_ENDPOINT_URL_IAM: server.url,
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: "simulated",
    AWS_EC2_METADATA_DISABLED: "true",
  };
  return { ...server, roles, env };
}
