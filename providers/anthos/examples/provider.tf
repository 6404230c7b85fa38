# With no access_token, the provider uses Application Default Credentials.
provider "anthos" {}
