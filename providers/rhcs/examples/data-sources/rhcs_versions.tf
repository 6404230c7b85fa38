data "rhcs_versions" "hosted" {
  search = "enabled = 't' and hosted_control_plane_enabled = 't'"
}
