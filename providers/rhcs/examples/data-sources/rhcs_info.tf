data "rhcs_info" "current" {}
