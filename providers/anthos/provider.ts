import { matches, provider, t, url } from "terrasmith";

export const anthos = provider("anthos", {
  description: "Registers Kubernetes clusters with Google's GKE Hub, and installs the Connect Agent in them.",
  schema: {
    hub_url: t
      .string()
      .default("https://gkehub.googleapis.com")
      .env("ANTHOS_HUB_URL")
      .normalize((text) => text.trim())
      .check(url())
      .describe("The base URL of the GKE Hub API."),
    access_token: t
      .string()
      .optional()
      .sensitive()
      .env("GOOGLE_OAUTH_ACCESS_TOKEN", "CLOUDSDK_AUTH_ACCESS_TOKEN")
      .normalize((text) => text.trim())
      .check(matches(/^[\w.~+/=-]*$/, "a token as `gcloud auth print-access-token` prints it"))
      .describe(
        "An OAuth 2.0 access token for the Hub. Without one, Application Default Credentials are used.",
      ),
  },
  async configure({ config }) {
    const { AnthosClient } = await import("./api/client.js");
    return new AnthosClient({ hubUrl: config.hub_url, accessToken: config.access_token });
  },
});
