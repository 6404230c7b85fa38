import { setTimeout as sleep } from "node:timers/promises";
import { type GrpcRoute, GrpcStatus, serverStream } from "../../shared/simulator/grpc-server.js";
import * as wire from "../api/generated/machine.js";
import { MemoryReply } from "../api/generated/memory.js";
import { direct, type Endpoint } from "./director.js";
import { etcdService } from "./etcd-service.js";
import { issueKubeconfig, unfinishedArchive } from "./kubeconfig.js";
import type { Machine } from "./machine.js";
import { wallClock } from "./pki.js";
import { resourceService } from "./resource-service.js";
import { controlPlaneOf, MACHINE_SERVICE, routesOf } from "./route.js";
import { servicesOf } from "./services.js";
import { trackingService } from "./tracking.js";
import { upgradeService } from "./upgrade-service.js";

const RESET_TIME = 50;

/** Sets a key of META, or without a value deletes it. */
function writeMeta(machine: Machine, key: number, value?: string): void {
  machine.configured();
  if (machine.minor < 4) throw new GrpcStatus("UNIMPLEMENTED", "unknown method");
  if (machine.condition.platformMode === "container") {
    throw new GrpcStatus("FAILED_PRECONDITION", "method is not supported in container mode");
  }
  if (value !== undefined) machine.meta.set(key, value);
  else if (!machine.meta.delete(key)) throw new GrpcStatus("NOT_FOUND", "meta key not found");
}

export function machineService(endpoint: Endpoint): GrpcRoute[] {
  const route = routesOf(endpoint);
  const noServices: { services: wire.Service[] } = { services: [] };
  const notApplied: Omit<wire.ApplyReply_Item, "metadata"> = {
    warnings: [],
    mode: wire.ApplyMode.REBOOT,
    modeDetails: "",
  };

  return [
    ...resourceService(endpoint),
    ...trackingService(endpoint),
    ...etcdService(endpoint),
    ...upgradeService(endpoint),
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
      writeMeta(machine, key, Buffer.from(value).toString());
      return {};
    }),
    route("MetaDelete", wire.MetaRequest, wire.Reply, {}, (machine, { key }) => {
      writeMeta(machine, key);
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
      return { services: servicesOf(machine) };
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
      { path: `${MACHINE_SERVICE}/Kubeconfig`, request: wire.Empty, response: wire.Chunk },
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
