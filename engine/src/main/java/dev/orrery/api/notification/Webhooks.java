package dev.orrery.api.notification;

import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * URLs that are told what happens. An engine that works by itself sends each of them its
 * notifications in order, and at least once.
 */
public interface Webhooks {
  /**
   * Adds one, which is told of what happens from now on. The setting {@code
   * orrery.webhooks.allowed-urls} must allow its URL.
   */
  CompletionStage<CreatedWebhook> create(WebhookRequest request);

  CompletionStage<WebhookInfo> get(String id);

  /** In order of id. */
  CompletionStage<List<WebhookInfo>> list();

  /** What it has not been sent yet is dropped. */
  CompletionStage<Void> delete(String id);
}
