resource "enos_consul_start" "server" {
  bin_path = "/opt/consul/bin/consul"
  config = {
    datacenter       = "dc1"
    server           = true
    bootstrap_expect = 3
    retry_join       = ["10.0.0.6", "10.0.0.7"]
  }
  transport = { ssh = { host = "10.0.0.5" } }
}
