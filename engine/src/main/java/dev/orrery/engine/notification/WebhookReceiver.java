package dev.orrery.engine.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.engine.store.vault.Vault;
import java.io.IOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** Sends a webhook the notifications that it wants, as signed CloudEvents. */
record WebhookReceiver(
    StoredWebhook webhook,
    NotificationReader reader,
    Vault vault,
    AllowedUrls allowed,
    WebPoster poster,
    InstantSource clock)
    implements Receiver {
  static final String NOT_ALLOWED =
      "the setting orrery.webhooks.allowed-urls does not list its URL";

  @Override
  public Deliveries next(long after, long upTo) {
    NotificationReader.Page page = reader.next(after, upTo);
    return new Deliveries(
        page.notifications().stream()
            .filter(webhook::wants)
            .map(each -> new Delivery(each.position(), () -> send(each)))
            .toList(),
        page.end());
  }

  private void send(Notification notification) throws IOException {
    String purpose = StoredWebhook.purposeOf(webhook.id());
    URI url = URI.create(vault.decryptSecret(purpose, webhook.url()));
    if (!allowed.allows(url)) {
      throw new IOException(NOT_ALLOWED);
    }
    String body = CloudEventJson.of(notification);
    Map<String, String> headers =
        new HashMap<>(
            WebhookSignature.headers(
                vault.decryptSecret(purpose, webhook.secret()),
                notification.id(),
                clock.instant(),
                body));
    headers.put("Content-Type", CloudEventJson.MEDIA_TYPE);
    poster.post(url, headers, body.getBytes(UTF_8));
  }
}
