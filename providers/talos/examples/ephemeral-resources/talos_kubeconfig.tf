variable "talosconfig" {
  type      = string
  ephemeral = true
}

locals {
  admin = yamldecode(var.talosconfig).contexts.production
}

ephemeral "talos_kubeconfig" "admin" {
  endpoint    = "10.0.0.5"
  machine_ca  = base64decode(local.admin.ca)
  machine_crt = base64decode(local.admin.crt)
  machine_key = base64decode(local.admin.key)
}
