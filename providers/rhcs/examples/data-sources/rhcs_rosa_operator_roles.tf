data "rhcs_rosa_operator_roles" "billing" {
  operator_role_prefix = "billing"
}
