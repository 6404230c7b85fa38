resource "enos_file" "config" {
  content     = "listen = \":8080\"\n"
  destination = "/etc/app/app.conf"
  chmod       = "0640"
  chown       = "root:app"

  transport = {
    ssh = { host = "192.0.2.7" }
  }
}
