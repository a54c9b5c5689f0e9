package dev.orrery.engine.notification;

import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.api.notification.CreatedWebhook;
import dev.orrery.api.notification.WebhookInfo;
import dev.orrery.api.notification.WebhookRequest;
import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks webhooks, keeps them, and says how far each has come. Every call may block. */
public record WebhookRegistry(
    NotificationStore store, Vault vault, AllowedUrls allowed, InstantSource clock) {
  /** Each may hold a thread while its receiver is slow. */
  private static final int MOST = 200;

  private static final int LONGEST_URL = 4096;

  public CreatedWebhook create(WebhookRequest request, Recorder recorder) {
    String id = request.id();
    String purpose = StoredWebhook.purposeOf(id);
    URI url = checked(request.url());
    long position = store.journal().safePosition();
    Optional<String> given =
        request
            .secret()
            .map(WebhookSignature::checked)
            .map(secret -> vault.encryptSecret(purpose, secret));
    Act act =
        recorder
            .act(Act.Subject.WEBHOOK, Act.Action.CREATED, id)
            .withDetail("to " + WebUrls.originOf(url));
    StoredWebhook webhook =
        new StoredWebhook(
            id,
            WebUrls.originOf(url),
            vault.encryptSecret(purpose, url.toString()),
            given.orElseGet(() -> vault.encryptSecret(purpose, WebhookSignature.newSecret())),
            request.types(),
            request.labels(),
            act.requestedBy(),
            act.at(),
            position,
            DeliveryProgress.from(position));
    Receipt receipt =
        recorder.receipt(
            act.subject(),
            id,
            () -> List.of(act.kind(), webhook.url(), given, webhook.types(), webhook.labels()));
    if (receipt.isRepeat()) {
      return created(repeated(webhook));
    }
    if (store.webhooks.all().size() >= MOST) {
      throw Refusal.conflict("a store may have at most %d webhooks".formatted(MOST));
    }
    if (!store.webhooks.with(receipt.with(act)).add(webhook)) {
      throw new Refusal(
          Refusal.Reason.ALREADY_EXISTS, "the webhook '%s' exists already".formatted(id));
    }
    return created(webhook);
  }

  /** A repeat shows the secret again, but never that of someone else's later webhook. */
  private StoredWebhook repeated(StoredWebhook wanted) {
    return store
        .webhooks
        .get(wanted.id())
        .filter(
            stored ->
                stored.createdBy().equals(wanted.createdBy()) && stored.url().equals(wanted.url()))
        .orElseThrow(
            () ->
                Refusal.notFound("the webhook '%s' has been deleted since".formatted(wanted.id())));
  }

  private CreatedWebhook created(StoredWebhook webhook) {
    return new CreatedWebhook(
        infoOf(webhook),
        vault.decryptSecret(StoredWebhook.purposeOf(webhook.id()), webhook.secret()));
  }

  private URI checked(String written) {
    if (written.length() > LONGEST_URL) {
      throw Refusal.invalid(
          "a webhook's URL may have at most %d characters".formatted(LONGEST_URL));
    }
    try {
      URI url = WebUrls.parseWeb(written);
      if (!allowed.allows(url)) {
        throw Refusal.invalid(
            "no webhook can be created for %s: %s"
                .formatted(WebUrls.originOf(url), WebhookReceiver.NOT_ALLOWED));
      }
      return url;
    } catch (URISyntaxException e) {
      throw Refusal.invalid("a webhook's URL must begin with http:// or https:// and a host");
    }
  }

  public WebhookInfo get(String id) {
    return infoOf(store.webhooks.get(id).orElseThrow(() -> missing(id)));
  }

  public List<WebhookInfo> all() {
    return infosOf(store.webhooks.all());
  }

  public void delete(String id, Recorder recorder) {
    recorder.once(
        recorder.act(Act.Subject.WEBHOOK, Act.Action.DELETED, id),
        recording -> {
          if (!store.webhooks.with(recording).remove(id)) {
            throw missing(id);
          }
        });
    store.releaseHeld();
  }

  private WebhookInfo infoOf(StoredWebhook webhook) {
    return infosOf(List.of(webhook)).get(0);
  }

  private WebhookInfo infoOf(StoredWebhook webhook, List<Instant> pending) {
    DeliveryProgress progress = webhook.progress();
    Instant now = clock.instant();
    Duration lag =
        pending.stream()
            .findFirst()
            .filter(now::isAfter)
            .map(oldest -> Duration.between(oldest, now))
            .orElse(Duration.ZERO);
    return new WebhookInfo(
        webhook.id(),
        webhook.origin(),
        webhook.types(),
        webhook.labels(),
        progress.position(),
        Math.min(pending.size(), WebhookInfo.MOST_COUNTED),
        lag,
        progress.failures(),
        progress.error(),
        progress.deliveredAt(),
        webhook.createdBy(),
        webhook.createdAt());
  }

  /** One webhook, and the times of what it waits for. */
  private record Backlog(StoredWebhook webhook, List<Instant> times) {
    long position() {
      return webhook.progress().position();
    }

    void count(Notification each) {
      if (each.position() > position() && webhook.wants(each)) {
        times.add(each.time());
      }
    }
  }

  /**
   * Reads the journal once for all, and skips what only those wait for that are counted in full.
   */
  private List<WebhookInfo> infosOf(List<StoredWebhook> webhooks) {
    if (webhooks.isEmpty()) {
      return List.of();
    }
    NotificationReader reader = store.newReader();
    long safe = store.journal().safePosition();
    List<Backlog> all =
        webhooks.stream().map(each -> new Backlog(each, new ArrayList<>())).toList();
    long read = 0;
    while (true) {
      List<Backlog> open =
          all.stream().filter(each -> each.times().size() < WebhookInfo.MOST_COUNTED).toList();
      read = Math.max(read, open.stream().mapToLong(Backlog::position).min().orElse(safe));
      if (read >= safe) {
        return all.stream().map(each -> infoOf(each.webhook(), each.times())).toList();
      }
      NotificationReader.Page page = reader.next(read, safe);
      open.forEach(each -> page.notifications().forEach(each::count));
      read = page.end();
    }
  }

  private static Refusal missing(String id) {
    return Refusal.notFound("there is no webhook '%s'".formatted(id));
  }
}
