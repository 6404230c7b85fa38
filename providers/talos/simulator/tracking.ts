// The calls with which talosctl and siderolabs/talos tell a blank node from a configured one, and follow
// a reset or a reboot.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type GrpcRoute, GrpcStatus, serverStream, unary } from "../../shared/simulator/grpc-server.js";
import { Chunk, Empty, ReadRequest } from "../api/generated/machine.js";
import { MachineStatus } from "../api/generated/resources.js";
import {
  DisksReply,
  Event,
  EventsRequest,
  HealthProgress,
  HealthRequest,
  TaskEvent,
} from "../api/generated/tracking.js";
import { direct, type Endpoint } from "./director.js";
import { installationOf } from "./installation.js";

const BOOT_ID = "/proc/sys/kernel/random/boot_id";
const READY: MachineStatus = { stage: 4, status: { ready: true, unmet: [] } };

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

    // Of all of a node's events it sends only two: that it is ready, and the last before it goes down.
    serverStream(
      { path: "/machine.MachineService/Events", request: EventsRequest, response: Event },
      async function* ({ tailEvents }, call) {
        const [answer] = await direct(endpoint, call, (machine) => {
          machine.configured();
          const next = (name: string): Promise<string> =>
            once(machine.stops, name, { signal: call.signal }).then(() => name, String);
          const wasReady = tailEvents !== 0 && machine.ailments().length === 0 && !machine.isStopping;
          return { stop: next("stop"), ready: wasReady ? "ready" : next("ready") };
        });
        const { metadata, result } = answer ?? {};
        const event = (type: string, value: Uint8Array): Event => ({
          metadata,
          data: { typeUrl: `talos/runtime/machine.${type}`, value },
        });
        yield { metadata, data: undefined };
        if ((await Promise.race([result?.ready, result?.stop])) === "ready") {
          yield event("MachineStatusEvent", MachineStatus.encode(READY).finish());
        }
        await result?.stop;
        yield event("TaskEvent", TaskEvent.encode({ task: "stopAllServices" }).finish());
      },
    ),

    // What `talosctl health` asks for, unless it is told to make the checks itself.
    serverStream(
      { path: "/cluster.ClusterService/HealthCheck", request: HealthRequest, response: HealthProgress },
      async function* ({ waitTimeout }, call) {
        const end = Date.now() + 1000 * (waitTimeout?.seconds ?? 1200);
        const [answer] = await direct(endpoint, call, (machine) => machine);
        const problems = (): string[] => {
          const members = answer?.result?.member?.cluster.members.map(({ host }) => host) ?? [];
          return [
            ...(members.length === 0 ? ["there is no etcd"] : []),
            ...members.filter((host) => !host.runsEtcd()).map(({ address }) => `${address}: etcd is down`),
            ...endpoint
              .peers()
              .flatMap((peer) => peer.ailments().map((ailment) => `${peer.address}: ${ailment}`)),
          ];
        };
        for (; problems().length > 0 && !call.signal.aborted; await sleep(500)) {
          if (Date.now() > end) throw new GrpcStatus("UNKNOWN", problems().join("; "));
          yield { metadata: answer?.metadata, message: `waiting for the cluster: ${problems().join("; ")}` };
        }
        yield { metadata: answer?.metadata, message: "waiting for the cluster: OK" };
      },
    ),
  ];
}
