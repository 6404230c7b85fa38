import { setTimeout as sleep } from "node:timers/promises";
import type { Codec } from "../../shared/net/transport.js";
import { type GrpcRoute, GrpcStatus, serverStream } from "../../shared/simulator/grpc-server.js";
import * as wire from "../api/generated/machine.js";
import { MemoryReply } from "../api/generated/memory.js";
import { direct, type Endpoint } from "./director.js";
import { issueKubeconfig, unfinishedArchive } from "./kubeconfig.js";
import type { Machine } from "./machine.js";
import type { NodeConfig } from "./node-config.js";
import { wallClock } from "./pki.js";
import { resourceService } from "./resource-service.js";
import { trackingService } from "./tracking.js";

const SERVICE = "/machine.MachineService";
const RESET_TIME = 50;

export function machineService(endpoint: Endpoint): GrpcRoute[] {
  function route<Request, Item extends object>(
    name: string,
    request: Codec<Request>,
    response: Pick<Codec<{ messages: (NoInfer<Item> & { metadata: wire.Origin | undefined })[] }>, "encode">,
    blank: Item,
    run: (machine: Machine, request: Request) => Item | Promise<Item>,
  ): GrpcRoute {
    return {
      path: `${SERVICE}/${name}`,
      async *serve(bytes, call) {
        const answers = await direct(endpoint, call, (machine) => run(machine, request.decode(bytes)));
        yield response
          .encode({ messages: answers.map(({ metadata, result }) => ({ ...(result ?? blank), metadata })) })
          .finish();
      },
    };
  }

  const noMembers: { members: wire.MembersReply_Member[] } = { members: [] };
  const noServices: { services: wire.Service[] } = { services: [] };
  const notApplied: Omit<wire.ApplyReply_Item, "metadata"> = {
    warnings: [],
    mode: wire.ApplyMode.REBOOT,
    modeDetails: "",
  };

  return [
    ...resourceService(endpoint),
    ...trackingService(endpoint),
    route("Bootstrap", wire.Empty, wire.Reply, {}, (machine) => {
      machine.bootstrap();
      return {};
    }),
    route("Reset", wire.ResetRequest, wire.Reply, {}, async (machine, request) => {
      machine.configured();
      // A real reset takes seconds, and clients count on that: they ask for its events at the same time.
      await sleep(RESET_TIME);
      machine.reset(request);
      return {};
    }),
    route("MetaWrite", wire.MetaRequest, wire.Reply, {}, (machine, { key, value }) => {
      machine.writeMeta(key, Buffer.from(value).toString());
      return {};
    }),
    route("MetaDelete", wire.MetaRequest, wire.Reply, {}, (machine, { key }) => {
      machine.writeMeta(key);
      return {};
    }),
    route(
      "Version",
      wire.Empty,
      wire.VersionReply,
      { version: { tag: "" }, platform: { mode: "" } },
      (machine) => {
        if (machine.minor < 13) machine.configured();
        return {
          version: { tag: machine.version },
          platform: { mode: machine.condition.platformMode },
        };
      },
    ),
    route("Memory", wire.Empty, MemoryReply, { meminfo: { memtotal: 0 } }, (machine) => {
      machine.configured();
      return { meminfo: { memtotal: machine.condition.memory / 1024 } };
    }),
    route("ServiceList", wire.Empty, wire.ServicesReply, noServices, (machine) => {
      machine.configured();
      return { services: machine.services() };
    }),
    route("EtcdMemberList", wire.MembersRequest, wire.MembersReply, noMembers, (machine, { queryLocal }) => {
      controlPlaneOf(machine, "member list");
      const members = machine.members(queryLocal).map(({ hostname, address }) => ({
        hostname,
        peerUrls: [`https://${address}:2380`],
        isLearner: false,
      }));
      return { members };
    }),
    route(
      "ApplyConfiguration",
      wire.ApplyRequest,
      wire.ApplyReply,
      notApplied,
      (machine, { data, mode, dryRun }) => {
        const text = Buffer.from(data).toString();
        const warnings = /^\s+allowSchedulingOnMasters:/m.test(text)
          ? [".cluster.allowSchedulingOnMasters is deprecated"]
          : [];
        return { ...notApplied, warnings, mode: machine.apply(text, mode, dryRun) };
      },
    ),
    serverStream(
      { path: `${SERVICE}/Kubeconfig`, request: wire.Empty, response: wire.Chunk },
      async function* (_, call) {
        const answers = await direct(endpoint, call, (machine) => {
          const config = controlPlaneOf(machine, "kubeconfig");
          machine.record("kubeconfig");
          return issueKubeconfig(config, wallClock() + machine.clockOffset);
        });
        for (const { metadata, result } of answers) {
          const archive = result ? unfinishedArchive("kubeconfig", result) : Buffer.alloc(0);
          // The protocol allows any split, so a client must join the pieces.
          yield { metadata, bytes: archive.subarray(0, 700) };
          if (result) yield { metadata, bytes: archive.subarray(700) };
        }
      },
    ),
  ];
}

function controlPlaneOf(machine: Machine, api: string): NodeConfig {
  const config = machine.configured();
  if (!config.controlPlane) {
    throw new GrpcStatus("UNIMPLEMENTED", `${api} is only available on control plane nodes`);
  }
  return config;
}
