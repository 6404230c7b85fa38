import { simulate } from "../simulator/index.js";
import { suites } from "./fixtures/fault-suites.js";
import { simulatedTransports } from "./fixtures/harness.js";

async function overWebSocket(kind: "kubernetes" | "nomad") {
  const { faults, close, home, variables } = await simulate();
  const provider = { transport: { [kind]: simulatedTransports(variables)[kind] } };
  return { faults, close, provider, folders: [home] };
}

suites("Kubernetes", () => overWebSocket("kubernetes"), { sample: 2 });
suites("Nomad", () => overWebSocket("nomad"), { sample: 2 });
