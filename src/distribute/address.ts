/** Where a provider lives: `HOST/NAMESPACE/TYPE`. */
export interface Address {
  host: string;
  namespace: string;
  type: string;
}

const defaultHosts = ["registry.terraform.io", "registry.opentofu.org"];
const label = "[a-z0-9](?:[a-z0-9-]*[a-z0-9])?";
const form = new RegExp(`^(?:(${label}(?:\\.${label})*(?::\\d+)?)/)?(${label})/(${label})$`);

export function localAddress(type: string): Address {
  return { host: "localhost", namespace: "terrasmith", type };
}

export function formatAddress({ host, namespace, type }: Address): string {
  return `${host}/${namespace}/${type}`;
}

/** An address without a host stands for two, because Terraform and OpenTofu assume different ones. */
export function parseAddress(text: string): Address[] {
  const [, host, namespace, type] = form.exec(text.trim().toLowerCase()) ?? [];
  if (!namespace || !type) {
    throw new Error(`"${text}" is not a provider address. Write NAMESPACE/TYPE or HOST/NAMESPACE/TYPE.`);
  }
  return (host ? [host] : defaultHosts).map((host) => ({ host, namespace, type }));
}
