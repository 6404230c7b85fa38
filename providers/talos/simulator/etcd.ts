import { randomBytes } from "node:crypto";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";

/** What etcd needs to know of a machine. */
export interface Host {
  readonly hostname: string;
  readonly address: string;
  /** The member whose data it holds. */
  readonly member: Member | undefined;
  /** Whether its etcd process runs and can reach the others. */
  runsEtcd(): boolean;
}

export interface Member {
  readonly id: bigint;
  readonly host: Host;
  readonly cluster: EtcdCluster;
}

/** The membership of one etcd cluster. A member stays listed until it is removed, whatever becomes of its machine. */
export class EtcdCluster {
  members: readonly Member[] = [];

  constructor(readonly founder: Host) {}

  /** As in Talos, a machine that joins takes the place of a member with its name. */
  add(host: Host): Member {
    const member = { id: randomBytes(8).readBigUInt64BE(), host, cluster: this };
    this.members = [...this.members.filter((other) => other.host.hostname !== host.hostname), member];
    return member;
  }

  isUp(member: Member): boolean {
    return this.members.includes(member) && member.host.member === member && member.host.runsEtcd();
  }

  hasQuorum(members: readonly Member[] = this.members): boolean {
    return 2 * members.filter((member) => this.isUp(member)).length > members.length;
  }

  assertLeader(): void {
    if (!this.hasQuorum()) throw new GrpcStatus("UNKNOWN", "etcdserver: no leader");
  }

  /** Whether etcd would let a member go: it needs a quorum before and after. */
  canSpare(member: Member): boolean {
    return this.hasQuorum() && this.hasQuorum(this.members.filter((other) => other !== member));
  }

  remove(id: bigint): void {
    this.assertLeader();
    const member = this.members.find((candidate) => candidate.id === id);
    if (!member) throw new GrpcStatus("NOT_FOUND", "etcdserver: member not found");
    if (!this.canSpare(member)) throw new GrpcStatus("UNKNOWN", "etcdserver: unhealthy cluster");
    this.members = this.members.filter((other) => other !== member);
  }
}
