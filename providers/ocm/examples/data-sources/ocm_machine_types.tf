data "ocm_machine_types" "example" {}

output "large_aws_types" {
  value = [for type in data.ocm_machine_types.example.items : type.id if type.cloud_provider == "aws" && type.cpu >= 8]
}
