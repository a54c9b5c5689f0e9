package dev.orrery.api.notification;

import dev.orrery.api.Label;
import java.util.List;
import java.util.Optional;

/**
 * A webhook that is wanted.
 *
 * @param types what it is told of; everything if there are none
 * @param labels what a deployment must all have
 * @param secret {@code whsec_} and 24 to 64 bytes in Base64; one is made if it is absent
 */
public record WebhookRequest(
    String id,
    String url,
    List<NotificationType> types,
    List<Label> labels,
    Optional<String> secret) {
  public WebhookRequest {
    types = List.copyOf(types);
    labels = List.copyOf(labels);
  }

  public static WebhookRequest of(String id, String url) {
    return new WebhookRequest(id, url, List.of(), List.of(), Optional.empty());
  }

  public WebhookRequest withTypes(List<NotificationType> only) {
    return new WebhookRequest(id, url, only, labels, secret);
  }

  public WebhookRequest withLabels(List<Label> required) {
    return new WebhookRequest(id, url, types, required, secret);
  }

  public WebhookRequest withSecret(String given) {
    return new WebhookRequest(id, url, types, labels, Optional.of(given));
  }

  /** The URL and the secret are credentials. */
  @Override
  public String toString() {
    return "a request for the webhook " + id;
  }
}
