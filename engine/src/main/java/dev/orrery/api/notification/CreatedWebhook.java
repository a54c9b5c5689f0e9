package dev.orrery.api.notification;

/** A new webhook, and the one chance to see the secret that signs its notifications. */
public record CreatedWebhook(WebhookInfo info, String secret) {
  @Override
  public String toString() {
    return "the new webhook " + info.id();
  }
}
