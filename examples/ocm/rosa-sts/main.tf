# A ROSA cluster that uses STS. Its outputs are what AWS IAM needs in order to trust the cluster.
terraform {
  required_providers {
    ocm = {
      source = "localhost/terrasmith/ocm"
    }
  }
}

variable "ocm_trusted_cas" {
  description = "Needed only for a private authority, such as the simulator's."
  type        = string
  default     = null
}

variable "aws_account_id" {
  type    = string
  default = "123456789012"
}

# The provider reads OCM_URL and OCM_TOKEN.
provider "ocm" {
  trusted_cas = var.ocm_trusted_cas
}

locals {
  role = "arn:aws:iam::${var.aws_account_id}:role"

  # The name of each operator's secret, by namespace.
  operators = {
    openshift-cloud-credential-operator       = "cloud-credential-operator-iam-ro-creds"
    openshift-cloud-network-config-controller = "cloud-credentials"
    openshift-cluster-csi-drivers             = "ebs-cloud-credentials"
    openshift-image-registry                  = "installer-cloud-credentials"
    openshift-ingress-operator                = "cloud-credentials"
    openshift-machine-api                     = "aws-cloud-credentials"
  }
}

resource "ocm_cluster_rosa_classic" "shop" {
  name           = "shop"
  cloud_region   = "us-east-2"
  aws_account_id = var.aws_account_id

  properties = {
    rosa_creator_arn = "arn:aws:iam::${var.aws_account_id}:user/terraform"
  }

  sts = {
    role_arn         = "${local.role}/ManagedOpenShift-Installer-Role"
    support_role_arn = "${local.role}/ManagedOpenShift-Support-Role"
    instance_iam_roles = {
      master_role_arn = "${local.role}/ManagedOpenShift-ControlPlane-Role"
      worker_role_arn = "${local.role}/ManagedOpenShift-Worker-Role"
    }
    operator_iam_roles = [
      for namespace, name in local.operators :
      { namespace = namespace, name = name, role_arn = "${local.role}/shop-${namespace}" }
    ]
  }
}

output "oidc_endpoint_url" {
  value = ocm_cluster_rosa_classic.shop.sts.oidc_endpoint_url
}

output "thumbprint" {
  value = ocm_cluster_rosa_classic.shop.sts.thumbprint
}
