import { remoteExecAction } from "./actions/remote-exec.js";
import { enos } from "./provider.js";
import { file } from "./resources/file.js";
import { hostInfo } from "./resources/host-info.js";
import { localExec } from "./resources/local-exec.js";
import { remoteExec } from "./resources/remote-exec.js";

export default enos.plugin([hostInfo, remoteExec, localExec, file, remoteExecAction]);
