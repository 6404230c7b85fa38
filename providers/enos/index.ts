import { remoteExecAction } from "./actions/remote-exec.js";
import { artifactoryItem } from "./data-sources/artifactory-item.js";
import { environment } from "./data-sources/environment.js";
import { kubernetesPods } from "./data-sources/kubernetes-pods.js";
import { enos } from "./provider.js";
import { file } from "./resources/file.js";
import { hostInfo } from "./resources/host-info.js";
import { localExec } from "./resources/local-exec.js";
import { localKindCluster } from "./resources/local-kind-cluster.js";
import { localKindLoadImage } from "./resources/local-kind-load-image.js";
import { remoteExec } from "./resources/remote-exec.js";

export default enos.plugin([
  hostInfo,
  remoteExec,
  localExec,
  file,
  localKindCluster,
  localKindLoadImage,
  environment,
  artifactoryItem,
  kubernetesPods,
  remoteExecAction,
]);
