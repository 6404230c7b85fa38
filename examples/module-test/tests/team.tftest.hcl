# `terrasmith simulate ocm` sets OCM_URL and OCM_TOKEN. Run these tests only through it:
# with your own settings, they would build a real cluster.
provider "ocm" {}

variables {
  team = "payments"
}

run "refuses_a_long_name" {
  command = plan

  variables {
    team = "accounts-receivable"
  }

  expect_failures = [var.team]
}

run "builds_a_cluster" {
  assert {
    condition     = ocm_cluster.this.state == "ready"
    error_message = "The cluster is not ready."
  }
}

run "adds_workers" {
  variables {
    workers = 5
  }

  assert {
    condition     = ocm_machine_pool.workers.replicas == 5
    error_message = "The pool did not grow."
  }
}
