resource "rhcs_rosa_ocm_role_link" "main" {
  role_arn = "arn:aws:iam::123456789012:role/ocm"
}
