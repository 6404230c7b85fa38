resource "enos_vault_init" "cluster" {
  bin_path      = "/opt/vault/bin/vault"
  vault_addr    = "http://10.0.0.5:8200"
  key_shares    = 5
  key_threshold = 3
  transport     = { ssh = { host = "10.0.0.5" } }

  lifecycle {
    prevent_destroy = true
  }
}
