import { expect, it } from "vitest";
import { renderConfig } from "./server-config.js";

const api_addr = "http://127.0.0.1:8200";
const awskms = {
  type: "awskms",
  attributes: { kms_key_id: "id", secret_key: "key", region: "r", session_token: undefined },
};

it("writes every stanza, with Raft's defaults", () => {
  const listener = {
    type: "tcp",
    attributes: { address: "[::]:8200", tls_disable: true, max_request_size: 2n ** 60n },
    custom_response_headers: { 200: { "X-Note": ['${a}"\n'] } },
  };
  const storage = { type: "raft", attributes: { node_id: "a", path: undefined } };
  const config = { api_addr, cluster_name: "blue", ui: true, listener, storage, seal: awskms, telemetry: {} };
  expect(renderConfig(config, false)).toEqual({
    variables: {},
    hcl: String.raw`api_addr = "http://127.0.0.1:8200"
ui = true
disable_mlock = false
listener "tcp" {
  address = "[::]:8200"
  tls_disable = true
  max_request_size = 1152921504606846976
  custom_response_headers {
    "200" = { X-Note = ["${"\\u0024"}{a}\"\n"] }
  }
}
seal "awskms" {
  kms_key_id = "id"
  secret_key = "key"
  region = "r"
}
storage "raft" {
  node_id = "a"
  path = "/opt/raft/data"
  retry_join {
    auto_join = "provider=aws tag_key=Type tag_value=blue"
    auto_join_scheme = "http"
  }
}
telemetry {
}
`,
  });
});

it("gives as variables what can be, and as a stanza a seal that cannot", () => {
  expect(renderConfig({ api_addr, ui: false, seals: { primary: awskms } }, true)).toEqual({
    hcl: expect.not.stringMatching(/seal|api_addr/),
    variables: {
      VAULT_API_ADDR: api_addr,
      VAULT_UI: "false",
      VAULT_SEAL_TYPE: "awskms",
      VAULT_AWSKMS_SEAL_KEY_ID: "id",
      AWS_SECRET_ACCESS_KEY: "key",
      AWS_REGION: "r",
    },
  });
  const seal = { type: "transit", attributes: { key_name: "k", key_id_prefix: "p" } };
  expect(renderConfig({ api_addr, seal }, true)).toEqual({
    hcl: 'seal "transit" {\n  key_name = "k"\n  key_id_prefix = "p"\n}\n',
    variables: { VAULT_API_ADDR: api_addr },
  });
});

it("ranks several seals, and writes none for Shamir", () => {
  const seals = {
    primary: awskms,
    secondary: { type: "none" },
    tertiary: { type: "pkcs11", attributes: { name: "hsm" } },
  };
  const { hcl } = renderConfig({ api_addr, seals, seal: { type: "shamir", attributes: {} } }, true);
  expect(hcl.match(/enable_multiseal.*|seal ".*"|name.*|priority.*/g)).toEqual([
    "enable_multiseal = true",
    ...['seal "awskms"', 'name = "primary"', 'priority = "1"'],
    ...['seal "pkcs11"', 'name = "hsm"', 'priority = "3"'],
  ]);
});
