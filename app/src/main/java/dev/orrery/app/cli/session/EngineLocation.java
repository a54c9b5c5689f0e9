package dev.orrery.app.cli.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.persistence.api.Storages;
import dev.orrery.server.http.ServerTls;
import dev.orrery.server.rpc.ServerAddress;
import dev.orrery.spi.storage.Storage;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** Where a command's engine is: behind a server's address, on a database, or on a data folder. */
record EngineLocation(GlobalOptions options, ProcessContext process) {
  /** An option wins over the other's variable. */
  Optional<ServerAddress> server() {
    if (options.server.isPresent() && options.data.isPresent()) {
      throw CommandFailure.usage("give either --data or --server");
    }
    return options
        .server
        .or(() -> process.variable("ORRERY_SERVER").filter(any -> options.data.isEmpty()))
        .map(this::serverAt);
  }

  private ServerAddress serverAt(String text) {
    return new ServerAddress(
        addressIn(text),
        credentials(),
        process.variable("ORRERY_CA_FILE").map(Path::of).map(ServerTls::trusting),
        NetworkSettings.of(process.environment()));
  }

  private static URI addressIn(String text) {
    try {
      URI address = WebUrls.parseWeb(text);
      if (!address.getRawAuthority().contains("@") && address.getQuery() == null) {
        return address;
      }
      throw new URISyntaxException(text, "it is no server's address");
    } catch (URISyntaxException e) {
      throw CommandFailure.usage(
          "a server's address reads like http://127.0.0.1:8080, with no credentials in it");
    }
  }

  private Map<String, String> credentials() {
    Optional<String> token = process.variable("ORRERY_TOKEN").map(String::strip);
    if (token.filter(text -> !text.matches("[!-~]+")).isPresent()) {
      throw CommandFailure.usage("ORRERY_TOKEN holds no token");
    }
    if (token.isPresent()) {
      // A platform that authenticates by itself is likelier to read the second.
      return Map.of(
          ServerAddress.TOKEN_HEADER, token.get(), "Authorization", "Bearer " + token.get());
    }
    String user = process.variable("ORRERY_USER").orElse("admin");
    return process
        .variable("ORRERY_PASSWORD")
        .map(
            password -> Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)))
        .map(login -> Map.of("Authorization", "Basic " + login))
        .orElse(Map.of());
  }

  Path folder() {
    Path folder =
        options
            .data
            .or(() -> process.variable("ORRERY_DATA").map(Path::of))
            .orElse(Path.of(".orrery"));
    if (folder.toString().isEmpty()) {
      throw CommandFailure.usage("--data needs the name of a folder");
    }
    return folder;
  }

  boolean isPostgres() {
    return process.variable("ORRERY_JDBC_URL").isPresent();
  }

  Storage openStorage() {
    Optional<String> user = process.variable("ORRERY_JDBC_USER");
    return process
        .variable("ORRERY_JDBC_URL")
        .map(url -> Storages.inPostgres(url, user, process.variable("ORRERY_JDBC_PASSWORD")))
        .orElseGet(() -> Storages.inFolder(folder()));
  }

  Path keyFile() {
    return process
        .variable("ORRERY_KEY_FILE")
        .map(Path::of)
        .orElseGet(() -> folder().resolve("orrery.key"));
  }

  boolean hasData() {
    return server().isPresent() || isPostgres() || !isUnused(folder());
  }

  /** Anything else that is there is for the storage to open, or to explain. */
  private static boolean isUnused(Path folder) {
    return !Files.exists(folder)
        || (Files.isDirectory(folder)
            && Files.notExists(folder.resolve("journal.mv.db"))
            && folder.resolve("journal.lock").toFile().length() == 0);
  }
}
