package dev.orrery.engine.notification;

import dev.orrery.api.Label;
import dev.orrery.api.notification.NotificationType;
import java.time.Instant;
import java.util.List;

/** A webhook as it is stored. Its URL and its secret are encrypted. */
record StoredWebhook(
    String id,
    String origin,
    String url,
    String secret,
    List<NotificationType> types,
    List<Label> labels,
    String createdBy,
    Instant createdAt,
    long createdAfter,
    DeliveryProgress progress) {
  /** What its URL and its secret are encrypted for. No secret's key has a slash. */
  static String purposeOf(String id) {
    return "webhook/" + id;
  }

  /** Tells it from an earlier or a later webhook with the same id. */
  String key() {
    return id + "/" + createdAfter;
  }

  boolean wants(Notification notification) {
    return (types.isEmpty() || types.contains(notification.type()))
        && notification.labels().containsAll(labels);
  }

  StoredWebhook with(DeliveryProgress next) {
    return new StoredWebhook(
        id,
        origin,
        url,
        secret,
        types,
        labels,
        createdBy,
        createdAt,
        createdAfter,
        next.unlessBehind(progress));
  }
}
