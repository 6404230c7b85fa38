import { deadline, messageOf } from "terrasmith";
import type { Kubernetes } from "../../api/kubernetes/client.js";
import { cordon, Drain, uncordon } from "../../api/kubernetes/drain.js";
import type { Vitals } from "../../api/vitals.js";
import { openKubernetes } from "./control-plane.js";
import { isBroken } from "./turn.js";
import type { Work } from "./work.js";

/** After Ctrl-C or a timeout, a handler has 2 s left. */
const UNDO_TIME = 1500;

/** Moves a node's pods away for a reboot, and lets them return. */
export class Drainer {
  #kubernetes: Kubernetes | undefined;
  #cordoned: string | undefined;

  constructor(
    private readonly work: Work,
    private readonly kubeconfig: string | undefined,
    /** How the user does without a drain. */
    private readonly advice: string,
  ) {}

  /** Cordons the node and evicts its pods. A broken node is left alone: its pods could never end. */
  async drain(vitals: Vitals): Promise<void> {
    const { until, task } = this.work;
    const name = vitals.nodename;
    if (name === undefined || isBroken(this.work, vitals)) return;
    try {
      const kubernetes = await this.#open();
      task.isTouched = true;
      this.#cordoned = name;
      const node = await until(`Kubernetes to cordon ${name}`, () => cordon(kubernetes, name));
      if (!node || node.unready) return;
      const drain = new Drain(kubernetes, name);
      await until(`the pods of ${name} to be evicted`, () => drain.step());
    } catch (error) {
      throw new Error(`${messageOf(error)}\nNode ${task.name} was not rebooted. ${this.advice}`);
    }
  }

  /** Uncordons the node. `name` is for one that an earlier run has cordoned. */
  async finish(name: string | undefined = this.#cordoned): Promise<void> {
    if (name === undefined) return;
    const kubernetes = await this.#open();
    await this.work.until(`Kubernetes to uncordon ${name}`, () => uncordon(kubernetes, name));
  }

  /** Uncordons a node that will not reboot after all, and says whether it could. It tries once, even after Ctrl-C. */
  async undo(): Promise<boolean> {
    if (this.#cordoned === undefined || !this.#kubernetes) return true;
    const limit = deadline(UNDO_TIME);
    return uncordon(this.#kubernetes.within(limit.signal), this.#cordoned)
      .then(
        () => true,
        () => false,
      )
      .finally(limit.release);
  }

  async #open(): Promise<Kubernetes> {
    const { work, kubeconfig } = this;
    this.#kubernetes ??= await work.until("a kubeconfig for the drain", () =>
      openKubernetes(work, kubeconfig),
    );
    return this.#kubernetes;
  }
}
