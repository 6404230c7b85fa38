data "rhcs_trusted_ip_addresses" "all" {}
