import { remoteExecAction } from "./actions/remote-exec.js";
import { artifactoryItem } from "./data-sources/artifactory-item.js";
import { environment } from "./data-sources/environment.js";
import { kubernetesPods } from "./data-sources/kubernetes-pods.js";
import { enos } from "./provider.js";
import { boundaryInit } from "./resources/boundary-init.js";
import { boundaryStart } from "./resources/boundary-start.js";
import { bundleInstall } from "./resources/bundle-install.js";
import { consulStart } from "./resources/consul-start.js";
import { file } from "./resources/file.js";
import { hostInfo } from "./resources/host-info.js";
import { localExec } from "./resources/local-exec.js";
import { localKindCluster } from "./resources/local-kind-cluster.js";
import { localKindLoadImage } from "./resources/local-kind-load-image.js";
import { remoteExec } from "./resources/remote-exec.js";
import { user } from "./resources/user.js";
import { vaultInit } from "./resources/vault-init/index.js";
import { vaultStart } from "./resources/vault-start/index.js";
import { vaultUnseal } from "./resources/vault-unseal.js";

export default enos.plugin([
  hostInfo,
  remoteExec,
  localExec,
  file,
  user,
  bundleInstall,
  vaultStart,
  vaultInit,
  vaultUnseal,
  consulStart,
  boundaryInit,
  boundaryStart,
  localKindCluster,
  localKindLoadImage,
  environment,
  artifactoryItem,
  kubernetesPods,
  remoteExecAction,
]);
