resource "enos_vault_start" "node" {
  bin_path = "/opt/vault/bin/vault"
  config = {
    api_addr     = "http://10.0.0.5:8200"
    cluster_addr = "http://10.0.0.5:8201"
    listener = {
      type       = "tcp"
      attributes = { address = "0.0.0.0:8200", tls_disable = true }
    }
    storage = {
      type       = "raft"
      attributes = { node_id = "a" }
      retry_join = [{ leader_api_addr = "http://10.0.0.6:8200" }, { leader_api_addr = "http://10.0.0.7:8200" }]
    }
  }
  transport = { ssh = { host = "10.0.0.5" } }
}
