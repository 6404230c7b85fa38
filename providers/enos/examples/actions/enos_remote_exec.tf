action "enos_remote_exec" "restart" {
  config {
    inline = ["sudo systemctl restart app"]

    transport = {
      ssh = { host = "192.0.2.7" }
    }
  }
}
