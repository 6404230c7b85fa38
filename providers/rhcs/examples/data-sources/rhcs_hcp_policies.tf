data "rhcs_hcp_policies" "all" {}

output "installer_policy_arn" {
  value = data.rhcs_hcp_policies.all.account_role_policies.sts_hcp_installer_permission_policy
}
