// The calls with which talosctl and siderolabs/talos tell a blank node from a configured one, and follow a reset.
import { once } from "node:events";
import { type GrpcRoute, GrpcStatus, serverStream, unary } from "../../shared/simulator/grpc-server.js";
import { Chunk, Empty } from "../api/generated/machine.js";
import { DisksReply, Event, ReadRequest, TaskEvent } from "../api/generated/tracking.js";
import { direct, type Endpoint } from "./director.js";
import { installationOf } from "./installation.js";

const BOOT_ID = "/proc/sys/kernel/random/boot_id";

export function trackingService(endpoint: Endpoint): GrpcRoute[] {
  return [
    unary(
      { path: "/storage.StorageService/Disks", request: Empty, response: DisksReply },
      async (_, call) => {
        const answers = await direct(endpoint, call, ({ condition, config }) =>
          condition.disks.map(({ size, model, devPath }) => ({
            size,
            model,
            deviceName: devPath,
            systemDisk: config !== undefined && installationOf(config).disk === devPath,
          })),
        );
        return { messages: answers.map(({ metadata, result = [] }) => ({ metadata, disks: result })) };
      },
    ),

    serverStream(
      { path: "/machine.MachineService/Read", request: ReadRequest, response: Chunk },
      async function* ({ path }, call) {
        const answers = await direct(endpoint, call, (machine) => {
          machine.configured();
          if (path !== BOOT_ID) throw new GrpcStatus("UNKNOWN", `stat ${path}: no such file or directory`);
          return `${machine.bootId}\n`;
        });
        for (const { metadata, result = "" } of answers) yield { metadata, bytes: Buffer.from(result) };
      },
    ),

    // Of all of a node's events it sends only the last before it goes down.
    serverStream(
      { path: "/machine.MachineService/Events", request: Empty, response: Event },
      async function* (_, call) {
        const [answer] = await direct(endpoint, call, (machine) => {
          machine.configured();
          return { stopped: once(machine.stops, "stop", { signal: call.signal }).catch(() => {}) };
        });
        const metadata = answer?.metadata;
        yield { metadata, data: undefined };
        await answer?.result?.stopped;
        const value = TaskEvent.encode({ task: "stopAllServices" }).finish();
        yield { metadata, data: { typeUrl: "talos/runtime/machine.TaskEvent", value } };
      },
    ),
  ];
}
