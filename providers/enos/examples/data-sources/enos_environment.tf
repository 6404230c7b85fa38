data "enos_environment" "here" {}

output "allowed_ranges" {
  value = formatlist("%s/32", coalesce(data.enos_environment.here.public_ipv4_addresses, []))
}
