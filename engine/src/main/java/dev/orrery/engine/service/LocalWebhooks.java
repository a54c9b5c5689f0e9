package dev.orrery.engine.service;

import dev.orrery.api.notification.CreatedWebhook;
import dev.orrery.api.notification.WebhookInfo;
import dev.orrery.api.notification.WebhookRequest;
import dev.orrery.api.notification.Webhooks;
import dev.orrery.engine.notification.WebhookRegistry;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.spi.storage.Recorder;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The webhooks of this engine's store, as one requester has them. */
public record LocalWebhooks(DeploymentClient client, WebhookRegistry registry, Recorder recorder)
    implements Webhooks {
  @Override
  public CompletionStage<CreatedWebhook> create(WebhookRequest request) {
    return client.call(
        () -> {
          IdRules.check("webhook", request.id());
          return registry.create(request, recorder);
        });
  }

  @Override
  public CompletionStage<WebhookInfo> get(String id) {
    return client.call(() -> registry.get(id));
  }

  @Override
  public CompletionStage<List<WebhookInfo>> list() {
    return client.call(registry::all);
  }

  @Override
  public CompletionStage<Void> delete(String id) {
    return client.run(() -> registry.delete(id, recorder));
  }
}
