resource "prodvana_release_channel" "production" {
  application = "shop"
  name        = "production"
  runtimes    = [{ runtime = "production" }]

  policy = {
    default_env = {
      LOG_LEVEL = { value = "info" }
      DB_URL    = { kubernetes_secret = { secret_name = "database", key = "url" } }
    }
  }

  release_channel_stable_preconditions = [{ release_channel = "staging" }]
  manual_approval_preconditions        = [{ name = "on-call" }]

  protections = [{
    ref             = { name = "no-alerts" }
    post_deployment = { enabled = true, delay_check_duration = "1m", check_duration = "15m" }
  }]
}
