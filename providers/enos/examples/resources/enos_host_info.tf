resource "enos_host_info" "web" {
  transport = {
    ssh = { host = "192.0.2.7" }
  }
}

output "package" {
  value = "app_${enos_host_info.web.platform}_${enos_host_info.web.arch}.zip"
}
