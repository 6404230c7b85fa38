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

provider "enos" {
  transport = {
    ssh = {
      user        = var.ssh_user
      private_key = var.ssh_private_key
    }
  }
}

resource "enos_host_info" "target" {
  transport = {
    ssh = { host = var.ssh_host }
  }
}

output "hostname" {
  value = enos_host_info.target.hostname
}

output "platform" {
  value = "${enos_host_info.target.platform}/${enos_host_info.target.arch}"
}

output "distro" {
  value = "${enos_host_info.target.distro} ${enos_host_info.target.distro_version}"
}
