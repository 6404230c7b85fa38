# Registers a Kubernetes cluster and waits for its agent. The simulator acts as if the agent were running.
terraform {
  required_providers {
    prodvana = {
      source = "localhost/terrasmith/prodvana"
    }
  }
}

resource "prodvana_k8s_runtime" "staging" {
  name = "staging"
  labels = [
    { label = "env", value = "staging" },
    { label = "team", value = "platform" },
  ]
}

# On a real cluster, deploy the agent here from agent_image and agent_args,
# and add that Deployment to the link's depends_on.

resource "prodvana_runtime_link" "staging" {
  name    = prodvana_k8s_runtime.staging.name
  timeout = "5m"
}

data "prodvana_k8s_runtime" "staging" {
  name = prodvana_runtime_link.staging.name
}

output "runtime_id" {
  value = prodvana_runtime_link.staging.id
}

output "agent_image" {
  value = prodvana_k8s_runtime.staging.agent_image
}

output "labels" {
  value = { for item in data.prodvana_k8s_runtime.staging.labels : item.label => item.value }
}
