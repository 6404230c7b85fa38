import { applicationData } from "./data-sources/application.js";
import { ecsRuntimeData } from "./data-sources/ecs-runtime.js";
import { k8sRuntimeData } from "./data-sources/k8s-runtime.js";
import { releaseChannelData } from "./data-sources/release-channel.js";
import { prodvana } from "./provider.js";
import { application } from "./resources/application.js";
import { containerRegistry } from "./resources/container-registry.js";
import { ecrRegistry } from "./resources/ecr-registry.js";
import { ecsRuntime } from "./resources/ecs-runtime.js";
import { k8sRuntime } from "./resources/k8s-runtime.js";
import { managedK8sRuntime } from "./resources/managed-k8s-runtime/index.js";
import { releaseChannel } from "./resources/release-channel.js";
import { runtimeLink } from "./resources/runtime-link.js";

export default prodvana.plugin([
  application,
  releaseChannel,
  containerRegistry,
  ecrRegistry,
  ecsRuntime,
  k8sRuntime,
  managedK8sRuntime,
  runtimeLink,
  applicationData,
  releaseChannelData,
  ecsRuntimeData,
  k8sRuntimeData,
]);
