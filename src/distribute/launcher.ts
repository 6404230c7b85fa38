import type { Files } from "../bundle/files.js";

// Terraform hides a failing provider's stderr but shows its first line of stdout, so a shell script
// explains a missing Node where `#!/usr/bin/env node` could not. NODE_OPTIONS is replaced because a
// preload that prints would break the handshake.
const launcher = `#!/bin/sh
node=\${TERRASMITH_NODE:-node}
if ! command -v "$node" >/dev/null 2>&1; then
  echo "This provider needs Node.js 20.19 or later, and $node was not found. Put node on PATH, or set TERRASMITH_NODE to its path."
  exit 1
fi
TERRASMITH_OUTER_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS=$TERRASMITH_NODE_OPTIONS exec "$node" "\${0%/*}/main.cjs"
`;

export function executableName(type: string, version: string): string {
  return `terraform-provider-${type}_v${version}`;
}

/** Makes a bundle into a package that Terraform can start. */
export function withLauncher(bundle: Files, type: string, version: string): Files {
  return new Map([...bundle, [executableName(type, version), launcher]]);
}
