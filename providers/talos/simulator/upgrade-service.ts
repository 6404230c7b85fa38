import { randomUUID } from "node:crypto";
import {
  type GrpcCall,
  type GrpcRoute,
  GrpcStatus,
  serverStream,
} from "../../shared/simulator/grpc-server.js";
import { Reply } from "../api/generated/machine.js";
import { StartedReply, UpgradeReply } from "../api/generated/tracking.js";
import * as wire from "../api/generated/upgrade.js";
import { direct, type Endpoint } from "./director.js";
import type { Machine } from "./machine.js";
import { routesOf } from "./route.js";

const minorOf = (image: string): number => Number(/:v1\.(\d+)\./.exec(image)?.[1]);

function pull(machine: Machine, image: string, { throughCri = false } = {}): void {
  machine.configured();
  if (throughCri && machine.criProblem)
    throw new GrpcStatus("UNAVAILABLE", `error connecting to containerd: ${machine.criProblem}`);
  const isWithdrawn = image.startsWith("ghcr.io/siderolabs/installer:") && minorOf(image) >= 14;
  if (isWithdrawn || machine.condition.missingImages.includes(image)) {
    throw new GrpcStatus("UNKNOWN", `failed to pull image "${image}": not found`);
  }
  machine.pulled.add(image);
}

/** The installer's own check of the version that it replaces. */
function whyIncompatible({ minor }: Machine, image: string): string | undefined {
  const gap = minorOf(image) - minor;
  return gap > 2 || gap < -1 ? `this installer cannot replace Talos 1.${minor}` : undefined;
}

/** Talos's check before an upgrade that is not forced. */
function assertEtcdAllows(machine: Machine): void {
  const cluster = machine.etcd(false);
  const down = cluster.members.find((member) => !cluster.isUp(member));
  const problem =
    cluster.members.length === 2 ? "two members cannot keep a quorum" : down && "a member is down";
  if (problem) throw new GrpcStatus("UNKNOWN", `error validating etcd for upgrade: ${problem}`);
}

/** Reboots, and both ways to upgrade: the one call, and from Talos 1.13 the image and lifecycle services. */
export function upgradeService(endpoint: Endpoint): GrpcRoute[] {
  const route = routesOf(endpoint);

  async function from13<T>(call: GrpcCall, run: (machine: Machine) => T[]): Promise<T[]> {
    const [answer] = await direct({ ...endpoint, embedsFailures: () => false }, call, (machine) => {
      if (machine.minor < 13) throw new GrpcStatus("UNIMPLEMENTED", "unknown service");
      return run(machine);
    });
    return answer?.result ?? [];
  }

  return [
    route("Reboot", wire.RebootRequest, StartedReply, { actorId: "" }, (machine, { mode }) => {
      machine.configured();
      machine.record("reboot", Object.keys(wire.RebootMode)[mode]);
      machine.reboot();
      return { actorId: randomUUID() };
    }),

    route("ImagePull", wire.ImagePullRequest, Reply, {}, (machine, { reference }) => {
      if (machine.minor < 5) throw new GrpcStatus("UNIMPLEMENTED", "unknown method");
      pull(machine, reference, { throughCri: true });
      return {};
    }),

    route("Upgrade", wire.UpgradeRequest, UpgradeReply, { actorId: "" }, (machine, request) => {
      pull(machine, request.image);
      if (machine.config?.controlPlane && !request.force) assertEtcdAllows(machine);
      machine.record("upgrade", Object.keys(wire.RebootMode)[request.rebootMode]);
      if (!request.preserve && machine.minor < 8) machine.member = undefined;
      // The installer runs after the reply. If it fails, the machine reboots as it was.
      if (!whyIncompatible(machine, request.image)) machine.installed = request.image;
      machine.reboot();
      return { actorId: randomUUID() };
    }),

    serverStream(
      { path: "/machine.ImageService/Pull", request: wire.PullRequest, response: wire.PullProgress },
      async function* ({ reference, store }, call) {
        yield* await from13(call, (machine) => {
          pull(machine, reference, { throughCri: store?.driver === 1 });
          return [{ name: "" }, { name: reference }];
        });
      },
    ),

    serverStream(
      {
        path: "/machine.LifecycleService/Upgrade",
        request: wire.InstallRequest,
        response: wire.InstallProgress,
      },
      async function* ({ source }, call) {
        yield* await from13(call, (machine): wire.InstallProgress[] => {
          const image = source?.image ?? "";
          if (!machine.pulled.has(image)) throw new GrpcStatus("INTERNAL", "upgrade failed: no such image");
          const problem = whyIncompatible(machine, image);
          if (!problem) {
            machine.record("install");
            machine.installed = image;
          }
          return [
            { progress: { message: problem ?? "installed" } },
            { progress: { exitCode: problem ? 1 : 0 } },
          ];
        });
      },
    ),
  ];
}
