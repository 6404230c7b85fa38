variable "unseal_keys" {
  type      = list(string)
  sensitive = true
}

resource "enos_vault_unseal" "node" {
  bin_path    = "/opt/vault/bin/vault"
  vault_addr  = "http://10.0.0.5:8200"
  unseal_keys = var.unseal_keys
  transport   = { ssh = { host = "10.0.0.5" } }
}
