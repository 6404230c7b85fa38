import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import type { Empty, NameRequest } from "../api/generated/environment.js";
import * as wire from "../api/generated/registry.js";
import { idMaker } from "./ids.js";
import type { Organisation } from "./organisation.js";

/** One organisation's container registries. Credentials never come back. */
export class Registries {
  readonly stored = new Map<string, wire.PutRegistryRequest & { id: string }>();
  readonly #newId = idMaker("reg");

  constructor(private readonly organisation: Organisation) {}

  put(request: wire.PutRegistryRequest): wire.PutRegistryReply {
    const { name, type, url, ecr } = request;
    const secret = type === wire.RegistryType.ECR ? ecr?.secretKey : url && request.secret;
    if (!request.public && (!secret || this.organisation.revokedKeys.has(secret))) {
      throw new GrpcStatus("INVALID_ARGUMENT", "the registry did not accept the credentials");
    }
    const id = this.stored.get(name)?.id ?? this.#newId(name);
    this.stored.set(name, { ...request, id });
    return { id };
  }

  get({ name }: NameRequest): wire.GetRegistryReply {
    const found = this.stored.get(name);
    if (!found) throw new GrpcStatus("NOT_FOUND", "registry not found");
    const { id, url, ecr } = found;
    const type = found.type === wire.RegistryType.ECR ? "ECR" : "DOCKER_REGISTRY";
    return { registry: { id, name, url, type, ecr: ecr && { region: ecr.region } } };
  }

  delete(request: NameRequest): Empty {
    this.get(request);
    this.stored.delete(request.name);
    return {};
  }
}
