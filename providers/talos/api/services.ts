import type { Service } from "./generated/machine.js";

export const etcdOf = (services: readonly Service[]): Service | undefined =>
  services.find(({ id }) => id === "etcd");

export const isHealthy = (service: Service | undefined): boolean =>
  service?.state === "Running" && service.health?.healthy === true;

/** A sentence for each service that is not up, each after a space. */
export function describeUnhealthy(services: readonly Service[]): string {
  return services
    .filter(({ state, health }) =>
      state === "Running" ? health && !health.healthy && !health.unknown : !/Finished|Skipped/.test(state),
    )
    .map(({ id, state, health, events }) => {
      const reason = health?.lastMessage || events?.events.at(-1)?.msg;
      return ` Service ${id} is ${state === "Running" ? "unhealthy" : state}${reason ? `: ${reason}` : ""}.`;
    })
    .join("");
}
