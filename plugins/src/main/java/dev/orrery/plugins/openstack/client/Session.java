package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An account's token, which all its attempts share and any of them renews. */
final class Session {
  private final Account account;
  private final Wire wire;
  private final InstantSource clock;
  private final ReentrantLock loggingIn = new ReentrantLock();
  private @Nullable Token token;
  private volatile int newestCompute = -1;

  Session(Account account, Wire wire, InstantSource clock) {
    this.account = account;
    this.wire = wire;
    this.clock = clock;
  }

  Resource send(Request request) throws InterruptedException {
    return send(request, UnaryOperator.identity());
  }

  private Resource send(Request request, UnaryOperator<String> fromRoot)
      throws InterruptedException {
    Token used = token(Optional.empty());
    try {
      return send(request, fromRoot, used);
    } catch (Fault fault) {
      if (fault.status() != 401) {
        throw fault;
      }
      return send(request, fromRoot, token(Optional.of(used)));
    }
  }

  private Resource send(Request request, UnaryOperator<String> fromRoot, Token with)
      throws InterruptedException {
    Service service = request.address().service();
    String url =
        Optional.ofNullable(account.endpoints().get(service))
            .orElseGet(() -> with.endpoint(service, account).text("url"));
    return wire.send(fromRoot.apply(service.root(url)), request.with("X-Auth-Token", with.text()))
        .body();
  }

  String projectId() throws InterruptedException {
    return token(Optional.empty()).projectId();
  }

  Scope scopeOf(Route route) throws InterruptedException {
    Token current = token(Optional.empty());
    Service service = route.service();
    Value.Dict owner =
        route == Route.KEY_PAIRS
            ? Json.of(Scope.USER, current.userId())
            : Json.of(Scope.PROJECT, current.projectId());
    // All regions share one Keystone.
    return new Scope(service == Service.IDENTITY ? owner : owner.withAll(siteOf(service, current)));
  }

  /** A URL that replaces the catalogue's may lead to any region. */
  private Value.Dict siteOf(Service service, Token current) {
    String given = account.endpoints().get(service);
    if (given == null) {
      return Json.of(Scope.REGION, current.endpoint(service, account).text("region_id"));
    }
    String root = service.root(given);
    return current
        .endpoints(service)
        .filter(each -> service.root(each.text("url")).equals(root))
        .findFirst()
        .map(each -> Json.of(Scope.REGION, each.text("region_id")))
        .orElse(Json.of(Scope.ENDPOINT, root));
  }

  boolean hasOneRegion(Route route) throws InterruptedException {
    return token(Optional.empty())
            .endpoints(route.service())
            .map(each -> each.text("region_id"))
            .distinct()
            .count()
        <= 1;
  }

  /** The N of Nova's newest microversion 2.N; 0 if it has none. */
  int newestCompute() throws InterruptedException {
    if (newestCompute < 0) {
      String version =
          send(Request.of("GET", new Address(Service.COMPUTE, "/")), Service::versionDocument)
              .part("version")
              .text("version");
      newestCompute = version.matches("2\\.\\d{1,4}") ? Integer.parseInt(version.substring(2)) : 0;
    }
    return newestCompute;
  }

  private Token token(Optional<Token> rejected) throws InterruptedException {
    loggingIn.lockInterruptibly();
    try {
      if (token == null
          || rejected.equals(Optional.of(token))
          || clock.instant().isAfter(token.renewAt())) {
        token = Token.obtain(account, wire, clock);
      }
      return token;
    } finally {
      loggingIn.unlock();
    }
  }
}
