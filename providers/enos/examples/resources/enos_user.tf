resource "enos_user" "app" {
  name      = "app"
  home_dir  = "/srv/app"
  shell     = "/bin/false"
  transport = { ssh = { host = "10.0.0.5" } }
}
