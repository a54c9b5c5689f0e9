package dev.orrery.app.server;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Orrery;
import dev.orrery.app.Stages;
import dev.orrery.app.access.Identity;
import dev.orrery.app.access.Role;
import dev.orrery.app.access.StoredUsers;
import dev.orrery.app.access.Tokens;
import dev.orrery.app.http.ServerSettings;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;

/** A server in this JVM, on loopback and a data folder of its own. */
public final class Served implements AutoCloseable {
  public static final String PASSWORD = "open-sesame";

  final Storage storage;
  final Orrery engine;
  final StoredUsers users;
  final Server server;

  public Served(Path data, String settings) {
    Config config =
        ConfigFactory.parseString(settings)
            .withFallback(
                ConfigFactory.parseString("orrery { server.port = 0, operations.retries = 0 }"))
            .withFallback(ServerSettings.defaults());
    ServerSettings own = ServerSettings.of(config);
    storage = Storages.inFolder(data);
    engine = Orrery.builder().config(config).storage(storage).build();
    users = new StoredUsers(storage.documents(), InstantSource.system(), 10);
    server = new Server(engine, storage, users, config, own);
  }

  public URI address() {
    return server.address();
  }

  /** Makes the user if there is none, and gives a token of theirs. */
  public String tokenOf(String name, Role role) {
    if (Stages.await(users.list()).stream().noneMatch(each -> each.name().equals(name))) {
      Stages.await(users.create(name, role, PASSWORD));
    }
    Tokens.Issued issued =
        users.tokens().issue(new Identity(name, role), Optional.empty(), Optional.empty());
    return issued.token().valueWith(issued.secret());
  }

  /** The user is named as the role is. */
  Client as(Role role) {
    return role == Role.NOBODY
        ? new Client(address(), Map.of())
        : new Client(address(), Map.of("Authentication-Token", tokenOf(role.label(), role)));
  }

  @Override
  public void close() {
    server.close();
    engine.close();
  }
}
