variable "cluster_id" {
  type = string
}

resource "rhcs_hcp_machine_pool" "web" {
  cluster     = var.cluster_id
  name        = "web"
  subnet_id   = "subnet-0a1b2c3d"
  version     = "4.15.9"
  auto_repair = true
  autoscaling = { enabled = true, min_replicas = 2, max_replicas = 6 }
  labels      = { tier = "web" }

  aws_node_pool = {
    instance_type            = "m5.xlarge"
    ec2_metadata_http_tokens = "required"
  }
}
