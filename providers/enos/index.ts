import { file } from "./file.js";
import { hostInfo } from "./host-info.js";
import { localExec } from "./local-exec.js";
import { enos } from "./provider.js";
import { remoteExec } from "./remote-exec.js";
import { remoteExecAction } from "./remote-exec-action.js";

export default enos.plugin([hostInfo, remoteExec, localExec, file, remoteExecAction]);
