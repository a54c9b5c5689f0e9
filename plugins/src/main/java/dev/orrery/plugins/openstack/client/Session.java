package dev.orrery.plugins.openstack.client;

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
            .orElseGet(() -> with.endpoint(service, account));
    return wire.send(fromRoot.apply(service.root(url)), request.with("X-Auth-Token", with.text()))
        .body();
  }

  String projectId() throws InterruptedException {
    return token(Optional.empty()).projectId();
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
