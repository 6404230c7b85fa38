# Builds a file here, places it on a host whose key is pinned, and uses it there.
terraform {
  required_providers {
    enos = { source = "localhost/terrasmith/enos" }
  }
}

variable "ssh_host" {
  type = string
}

variable "ssh_user" {
  type = string
}

variable "ssh_private_key" {
  type      = string
  sensitive = true
}

variable "ssh_host_key" {
  type = string
}

provider "enos" {
  transport = {
    ssh = {
      host        = var.ssh_host
      host_key    = var.ssh_host_key
      user        = var.ssh_user
      private_key = var.ssh_private_key
    }
  }
}

resource "enos_local_exec" "render" {
  environment = { NAME = "Terrasmith" }
  inline      = ["echo \"Provisioned by $NAME\""]
}

resource "enos_file" "banner" {
  content     = enos_local_exec.render.stdout
  destination = "~/enos-example/banner"
  chmod       = "0600"
}

resource "enos_remote_exec" "show" {
  # A new file changes the variable, which runs the command again.
  environment = { BANNER_SUM = enos_file.banner.sum }
  inline      = ["cat ~/enos-example/banner"]
}

output "banner" {
  value = enos_remote_exec.show.stdout
}
