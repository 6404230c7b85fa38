provider "enos" {
  transport = {
    ssh = {
      user             = "ubuntu"
      private_key_path = pathexpand("~/.ssh/id_ed25519")
    }
  }
}
