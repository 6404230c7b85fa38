import { ecsRuntime } from "./ecs-runtime.js";
import { ecsRuntimeData } from "./ecs-runtime-data.js";
import { k8sRuntime } from "./k8s-runtime.js";
import { k8sRuntimeData } from "./k8s-runtime-data.js";
import { prodvana } from "./provider.js";
import { runtimeLink } from "./runtime-link.js";

export default prodvana.plugin([ecsRuntime, k8sRuntime, runtimeLink, ecsRuntimeData, k8sRuntimeData]);
