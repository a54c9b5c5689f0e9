package dev.orrery.rest.view;

import dev.orrery.api.Label;
import dev.orrery.api.notification.CreatedWebhook;
import dev.orrery.api.notification.NotificationType;
import dev.orrery.api.notification.WebhookInfo;
import dev.orrery.dsl.api.value.Value;

/** Webhooks as JSON. */
public final class WebhookViews {
  private WebhookViews() {}

  public static FieldTable<WebhookInfo> webhook() {
    return new FieldTable<WebhookInfo>()
        .text("id", WebhookInfo::id)
        .text("origin", WebhookInfo::origin)
        .value(
            "types", each -> Value.Items.texts(each.types().stream().map(NotificationType::label)))
        .value("labels", each -> Value.Items.texts(each.labels().stream().map(Label::toString)))
        .number("position", WebhookInfo::position)
        .number("pending", WebhookInfo::pending)
        .number("lag_seconds", each -> each.lag().toSeconds())
        .number("failures", WebhookInfo::failures)
        .optional("last_error", WebhookInfo::lastError)
        .optionalTime("last_delivered_at", WebhookInfo::lastDeliveredAt)
        .text("created_by", WebhookInfo::createdBy)
        .time("created_at", WebhookInfo::createdAt);
  }

  public static FieldTable<CreatedWebhook> created() {
    return webhook().via(CreatedWebhook::info).text("secret", CreatedWebhook::secret);
  }
}
