import { ecsRuntimeData } from "./data-sources/ecs-runtime.js";
import { k8sRuntimeData } from "./data-sources/k8s-runtime.js";
import { prodvana } from "./provider.js";
import { ecsRuntime } from "./resources/ecs-runtime.js";
import { k8sRuntime } from "./resources/k8s-runtime/index.js";
import { runtimeLink } from "./resources/runtime-link.js";

export default prodvana.plugin([ecsRuntime, k8sRuntime, runtimeLink, ecsRuntimeData, k8sRuntimeData]);
