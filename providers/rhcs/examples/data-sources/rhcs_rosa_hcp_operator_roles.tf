data "rhcs_rosa_hcp_operator_roles" "shop" {
  operator_role_prefix = "shop"
}
