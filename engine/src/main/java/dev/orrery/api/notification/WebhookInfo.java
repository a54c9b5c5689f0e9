package dev.orrery.api.notification;

import dev.orrery.api.Label;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A webhook, and how far it has come.
 *
 * @param origin its URL's scheme, host and port. The rest may be a credential
 * @param position the place in the feed up to which everything has been delivered
 * @param pending how many notifications wait, counted up to {@link #MOST_COUNTED}
 * @param lag the age of the oldest that waits
 * @param failures how many attempts have failed since the last delivery
 * @param lastError why the last of those failed
 */
public record WebhookInfo(
    String id,
    String origin,
    List<NotificationType> types,
    List<Label> labels,
    long position,
    int pending,
    Duration lag,
    int failures,
    Optional<String> lastError,
    Optional<Instant> lastDeliveredAt,
    String createdBy,
    Instant createdAt) {
  public static final int MOST_COUNTED = 1000;
}
