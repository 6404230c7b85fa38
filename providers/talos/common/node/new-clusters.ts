import { clusterKey } from "../../api/credentials.js";

/** The clusters whose secrets this process has made. None of their nodes can have been configured before it. */
const made = new Set<string>();

export function noteNewCluster(ca: string): void {
  made.add(clusterKey(ca));
}

export const isNewCluster = (ca: string): boolean => made.has(clusterKey(ca));
