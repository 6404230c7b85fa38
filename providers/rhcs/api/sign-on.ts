const realm = "realms/redhat-external/protocol/openid-connect/token";

/** Where the users of an API server sign in. FedRAMP has a service of its own, and its tokens must go to no other. */
export function signOnFor(url: string): { tokenUrl: string; clientId: string } {
  const [, fedRamp] = /^api(\d*\.(?:\w+\.)?openshiftusgov\.com)$/.exec(new URL(url).hostname) ?? [];
  return fedRamp
    ? { tokenUrl: `https://sso${fedRamp}/${realm}`, clientId: "console-dot" }
    : { tokenUrl: `https://sso.redhat.com/auth/${realm}`, clientId: "cloud-services" };
}
