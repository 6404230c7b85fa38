import { type DefinitionOf, kindNames, type MemberKind } from "../define/definitions.js";
import type { Session } from "../lifecycle/runtime/session.js";
import type { Send } from "./grpc.js";

interface Decoder<T> {
  decode(bytes: Uint8Array): T;
}

interface Encoder<T> {
  encode(message: T): { finish(): Uint8Array };
}

export type Route = (session: Session, request: Uint8Array, send: Send) => Promise<Uint8Array | undefined>;
export type Routes = Readonly<Record<string, Route>>;

type Answer<Response> = Response | undefined | Promise<Response | undefined>;

/** Puts a method's codecs around it. `send` is for the messages of a stream, before its last. */
export function route<Request, Response>(
  request: Decoder<Request>,
  response: Encoder<Response>,
  answer: (
    session: Session,
    request: Request,
    send: (message: Response) => Promise<boolean>,
  ) => Answer<NoInfer<Response>>,
): Route {
  return async (session, bytes, send) => {
    const last = await answer(session, request.decode(bytes), (message) =>
      send(response.encode(message).finish()),
    );
    return last === undefined ? undefined : response.encode(last).finish();
  };
}

export function member<K extends MemberKind>(
  { plugin }: Session,
  kind: K,
  name: string | undefined,
): DefinitionOf<K> {
  const found = plugin.members.find(
    (candidate): candidate is DefinitionOf<K> => candidate.kind === kind && candidate.name === name,
  );
  if (!found) throw new Error(`Provider ${plugin.name} has no ${kindNames[kind]} "${name}".`);
  return found;
}
