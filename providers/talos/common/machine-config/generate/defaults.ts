// The defaults of siderolabs/talos 0.11.0. They end up in configurations that nodes hold, so they never change.
export const DEFAULT_TALOS_VERSION = "v1.13";
export const DEFAULT_KUBERNETES_VERSION = "1.36.0";

/** The Image Factory's schematic with no extensions. */
const EMPTY_SCHEMATIC = "376567988ad370138ad8b2698212367b8edcb69b5fd68c80be1f2ec7d603b4ba";

/** That release's installer cannot read the 1.14 format, and from 1.14 only the Image Factory serves one. */
export function defaultInstaller(format: number): string {
  return format < 14
    ? "ghcr.io/siderolabs/installer:v1.13.0"
    : `factory.talos.dev/metal-installer/${EMPTY_SCHEMATIC}:v1.14.0`;
}
