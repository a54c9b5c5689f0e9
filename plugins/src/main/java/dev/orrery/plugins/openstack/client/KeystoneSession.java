package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An account's token, which all its attempts share and any of them renews. */
final class KeystoneSession {
  private final Account account;
  private final CloudHttp http;
  private final InstantSource clock;
  private final ReentrantLock loggingIn = new ReentrantLock();
  private @Nullable KeystoneToken token;
  private volatile int newestCompute = -1;

  KeystoneSession(Account account, CloudHttp http, InstantSource clock) {
    this.account = account;
    this.http = http;
    this.clock = clock;
  }

  CloudResource send(CloudRequest request) throws InterruptedException {
    return send(request, UnaryOperator.identity());
  }

  private CloudResource send(CloudRequest request, UnaryOperator<String> fromRoot)
      throws InterruptedException {
    KeystoneToken used = token(Optional.empty());
    try {
      return send(request, fromRoot, used);
    } catch (CloudFault fault) {
      if (fault.status() != 401) {
        throw fault;
      }
      return send(request, fromRoot, token(Optional.of(used)));
    }
  }

  private CloudResource send(
      CloudRequest request, UnaryOperator<String> fromRoot, KeystoneToken with)
      throws InterruptedException {
    CloudService service = request.address().service();
    String url =
        Optional.ofNullable(account.endpoints().get(service))
            .orElseGet(() -> with.endpoint(service, account).text("url"));
    return http.send(fromRoot.apply(service.root(url)), request.with("X-Auth-Token", with.text()))
        .body();
  }

  String projectId() throws InterruptedException {
    return token(Optional.empty()).projectId();
  }

  ResourceScope scopeOf(ResourceType type) throws InterruptedException {
    KeystoneToken current = token(Optional.empty());
    CloudService service = type.service();
    Value.Dict owner =
        type == ResourceType.KEY_PAIRS
            ? RequestJson.of(ResourceScope.USER, current.userId())
            : RequestJson.of(ResourceScope.PROJECT, current.projectId());
    // All regions share one Keystone.
    return new ResourceScope(
        service == CloudService.IDENTITY ? owner : owner.withAll(siteOf(service, current)));
  }

  /** A URL that replaces the catalogue's may lead to any region. */
  private Value.Dict siteOf(CloudService service, KeystoneToken current) {
    String given = account.endpoints().get(service);
    if (given == null) {
      return RequestJson.of(
          ResourceScope.REGION, current.endpoint(service, account).text("region_id"));
    }
    String root = service.root(given);
    return current
        .endpoints(service)
        .filter(each -> service.root(each.text("url")).equals(root))
        .findFirst()
        .map(each -> RequestJson.of(ResourceScope.REGION, each.text("region_id")))
        .orElse(RequestJson.of(ResourceScope.ENDPOINT, root));
  }

  boolean hasOneRegion(ResourceType type) throws InterruptedException {
    return token(Optional.empty())
            .endpoints(type.service())
            .map(each -> each.text("region_id"))
            .distinct()
            .count()
        <= 1;
  }

  /** The N of Nova's newest microversion 2.N; 0 if it has none. */
  int newestCompute() throws InterruptedException {
    if (newestCompute < 0) {
      String version =
          send(
                  CloudRequest.of("GET", new RequestPath(CloudService.COMPUTE, "/")),
                  CloudService::versionDocument)
              .part("version")
              .text("version");
      newestCompute = version.matches("2\\.\\d{1,4}") ? Integer.parseInt(version.substring(2)) : 0;
    }
    return newestCompute;
  }

  private KeystoneToken token(Optional<KeystoneToken> rejected) throws InterruptedException {
    loggingIn.lockInterruptibly();
    try {
      if (token == null
          || rejected.equals(Optional.of(token))
          || clock.instant().isAfter(token.renewAt())) {
        token = KeystoneToken.obtain(account, http, clock);
      }
      return token;
    } finally {
      loggingIn.unlock();
    }
  }
}
