export type { CommandResult, RunningCommand } from "./command.js";
export type { Changes } from "./events.js";
export { type Workspace, type WorkspaceOptions, workspace } from "./workspace.js";
