resource "enos_remote_exec" "start" {
  environment = { UNIT = "app.service" }
  inline      = ["sudo systemctl enable --now \"$UNIT\""]

  transport = {
    ssh = { host = "192.0.2.7" }
  }
}
