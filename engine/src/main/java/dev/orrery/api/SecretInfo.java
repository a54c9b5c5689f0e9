package dev.orrery.api;

import java.time.Instant;

/**
 * A secret, without its value.
 *
 * @param hidden Cloudify's {@code is_hidden_value}
 */
public record SecretInfo(
    String key, boolean hidden, String createdBy, Instant createdAt, Instant updatedAt) {}
