data "rhcs_machine_types" "all" {}
