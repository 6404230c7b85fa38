data "rhcs_cloud_providers" "aws" {
  search = "id = 'aws'"
}
