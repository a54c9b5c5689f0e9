package dev.orrery.app.server;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Orrery;
import dev.orrery.api.Requester;
import dev.orrery.persistence.api.Storages;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.StoredUsers;
import dev.orrery.rest.access.TokenStore;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.ServerRoutes;
import dev.orrery.server.http.HttpListener;
import dev.orrery.server.http.ServerSettings;
import dev.orrery.server.rpc.RpcMethods;
import dev.orrery.spi.storage.Storage;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A server in this JVM, on loopback and a data folder of its own. */
public final class ServerFixture implements AutoCloseable {
  public static final String PASSWORD = "open-sesame";

  final Storage storage;
  final Orrery engine;
  final StoredUsers users;
  private final ServerRoutes routes;
  private final HttpListener server;

  public ServerFixture(Path data, String settings) {
    Config config =
        ConfigFactory.parseString(settings)
            .withFallback(
                ConfigFactory.parseString("orrery { server.port = 0, operations.retries = 0 }"))
            .withFallback(ServerSettings.defaults());
    ServerSettings own = ServerSettings.of(config);
    storage = Storages.inFolder(data);
    engine = Orrery.builder().config(config).storage(storage).build();
    users = new StoredUsers(storage.documents(), InstantSource.system(), 10);
    routes = new ServerRoutes(engine, users, Optional.empty());
    server = new HttpListener(own, routes.router());
  }

  public URI address() {
    return server.address();
  }

  /** Makes the user if there is none, and gives a token of theirs. */
  public String tokenOf(String name, Role role) {
    if (Futures.await(users.list()).stream().noneMatch(each -> each.name().equals(name))) {
      Futures.await(users.create(name, role, PASSWORD));
    }
    TokenStore.Issued issued =
        users
            .tokens()
            .issue(
                new AuthenticatedUser(name, role),
                Optional.empty(),
                Optional.empty(),
                Requester.UNNAMED);
    return issued.token().valueWith(issued.secret());
  }

  List<Route> routes() {
    return routes.router().routes();
  }

  RpcMethods calls() {
    return new RpcMethods(engine, storage, users, ConfigFactory.empty(), AuthenticatedUser.NOBODY);
  }

  /** The user is named as the role is. */
  ApiClient as(Role role) {
    return role == Role.NOBODY
        ? new ApiClient(address(), Map.of())
        : new ApiClient(address(), Map.of("Authentication-Token", tokenOf(role.label(), role)));
  }

  @Override
  public void close() {
    server.close();
    routes.close();
    engine.close();
  }
}
