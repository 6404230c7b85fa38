resource "rhcs_rosa_oidc_config" "shop" {
  managed = true
}
