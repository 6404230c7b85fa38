resource "enos_bundle_install" "vault" {
  destination = "/opt/vault/bin"
  release     = { product = "vault", version = "1.21.4", edition = "ce" }
  transport   = { ssh = { host = "10.0.0.5" } }
}
