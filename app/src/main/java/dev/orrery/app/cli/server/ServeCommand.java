package dev.orrery.app.cli.server;

import com.typesafe.config.Config;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.LocalEngineHandle;
import dev.orrery.app.support.Logging;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.RandomTokens;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.StoredUsers;
import dev.orrery.server.api.OrreryServer;
import dev.orrery.server.http.ServerSettings;
import dev.orrery.spi.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Serve Cloudify's REST API, run schedules, and resume interrupted executions.")
public final class ServeCommand implements CliCommand {
  private static final String FIRST_USER = "admin";

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port; 0 for any free one (default: 8080).")
  Optional<Integer> port = Optional.empty();

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen (default: 127.0.0.1).")
  Optional<String> host = Optional.empty();

  @Option(
      names = "--cluster",
      paramLabel = "HOST:PORT",
      description = "Be a node of a cluster on PostgreSQL, which the others reach here.")
  Optional<String> node = Optional.empty();

  @Option(
      names = "--join",
      paramLabel = "HOST:PORT",
      split = ",",
      description = "The nodes to join; the same list on each.")
  List<String> join = new ArrayList<>();

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  Logging.Format format = Logging.Format.TEXT;

  @Override
  public void run(CliSession session) {
    port.ifPresent(number -> session.set("orrery.server.port", number));
    host.ifPresent(address -> session.set("orrery.server.host", address));
    node.ifPresent(address -> session.set("orrery.cluster.address", address));
    if (!join.isEmpty()) {
      session.set("orrery.cluster.join", join);
    }
    Config config = session.serverSettings(node.isPresent() || !join.isEmpty());
    // A wrong setting is refused before the engine carries anything on.
    var unused = ServerSettings.of(config);
    Logging.turnOn(session.results().json() ? Logging.Format.JSON : format, session.debug());
    Logger log = LoggerFactory.getLogger(ServeCommand.class);
    LocalEngineHandle local = session.holdForServing(config);
    CompletableFuture<String> loss = lossOf(local.storage());
    createFirstAdmin(local.users().as(Requester.named(session.user())), session);
    try (OrreryServer.Listening server = OrreryServer.on(local.engine()).storedUsers().listen()) {
      log.info("Listening on {}", server.address());
      session
          .results()
          .changed("Orrery listens on " + server.address(), "url", server.address().toString());
      session.terminal().flush();
      if (!session.interrupts().awaitAsNormalEnd(local.engine().cluster().whenDowned())) {
        throw CommandFailure.because(
            loss.getNow(
                "this node was downed, and the others have its deployments. Start it again to rejoin"));
      }
    }
  }

  private static CompletableFuture<String> lossOf(Storage storage) {
    CompletableFuture<String> loss = new CompletableFuture<>();
    storage.listen(
        new Storage.Listener() {
          @Override
          public void claimLost(Refusal cause) {
            loss.complete(String.valueOf(cause.getMessage()));
          }
        });
    return loss;
  }

  /** A generated password goes to standard output, and so not into a log. */
  private static void createFirstAdmin(StoredUsers users, CliSession session) {
    if (!users.hasAdmin()) {
      Optional<String> given = session.variable("ORRERY_ADMIN_PASSWORD");
      String password = given.orElseGet(() -> RandomTokens.hex(12));
      boolean made =
          session.awaitFully(
              users
                  .create(FIRST_USER, Role.ADMIN, password)
                  .handle((user, failure) -> failure == null));
      // Of nodes that start together, one is first.
      if (!made && !users.hasAdmin()) {
        throw CommandFailure.because(
            "there is no admin, and 'admin' cannot be made one; use 'users create'");
      }
      if (made && given.isEmpty()) {
        Value.Dict user = Value.Dict.EMPTY.with("username", Value.of(FIRST_USER));
        session.results().changedWithPassword("Created user " + FIRST_USER, user, password);
      }
    }
  }
}
