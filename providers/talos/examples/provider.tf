provider "talos" {}
