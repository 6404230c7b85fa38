terraform {
  required_providers {
    rhcs = {
      source = "localhost/terrasmith/rhcs"
    }
  }
}

# Signs in with RHCS_CLIENT_ID and RHCS_CLIENT_SECRET, or with RHCS_TOKEN.
provider "rhcs" {}
