data "rhcs_policies" "all" {}

output "installer_policy" {
  value = data.rhcs_policies.all.account_role_policies.sts_installer_permission_policy
}
