package dev.orrery.server.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.support.DraftFile;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Login;
import dev.orrery.rest.access.RandomTokens;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.http.HttpListener;
import dev.orrery.server.http.Router;
import dev.orrery.server.http.ServerSettings;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets other commands work through the process that holds a data folder. It listens only once a
 * client has asked for it.
 *
 * <p>A client makes the file {@code door.knock}. The server then listens on loopback, and puts its
 * address and a token in the file {@code door}, which only its owner can read. Clients share a lock
 * on {@code door.lock}. The process stays until it can have that lock alone, since their operations
 * run in it.
 */
public final class LocalRpcServer implements AutoCloseable {
  private static final String REQUEST_FILE = "door.knock";
  private static final String ADDRESS_FILE = "door";
  private static final String LOCK_FILE = "door.lock";
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final Logger LOG = LoggerFactory.getLogger(LocalRpcServer.class);

  /** A client's address and lock. Closing it lets the server's process end. */
  public record ClientLease(ServerAddress address, FileChannel lock) implements AutoCloseable {
    @Override
    public void close() {
      Uncheck.run(lock::close);
    }
  }

  private final Path folder;
  private final Supplier<RpcRoutes> calls;
  private final ScheduledExecutorService poller =
      Executors.newSingleThreadScheduledExecutor(Futures.daemons("local-server"));
  private Optional<HttpListener> listener = Optional.empty();
  private boolean closed;

  /** For the process that has just taken hold of the folder. */
  public LocalRpcServer(Path folder, Supplier<RpcRoutes> calls) {
    this.folder = folder;
    this.calls = calls;
    removeFiles();
    var unused =
        poller.scheduleWithFixedDelay(
            this::startIfRequested,
            POLL_INTERVAL.toMillis(),
            POLL_INTERVAL.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /** Connects if the server listens, and otherwise asks it to start. */
  public static Optional<ClientLease> tryConnect(Path folder, String user) {
    try {
      return connectOrRequestStart(folder, user);
    } catch (IOException e) {
      throw new Refusal(
          Refusal.Reason.BUSY,
          "the data folder %s is in use by a process that cannot be reached (%s)"
              .formatted(folder, e),
          e);
    }
  }

  private static Optional<ClientLease> connectOrRequestStart(Path folder, String user)
      throws IOException {
    FileChannel lock = openLock(folder);
    try {
      if (tryLock(lock, true) && Files.exists(folder.resolve(ADDRESS_FILE))) {
        List<String> lines = Files.readAllLines(folder.resolve(ADDRESS_FILE));
        String name = URLEncoder.encode(user, UTF_8);
        Map<String, String> credentials =
            Map.of(ServerAddress.TOKEN_HEADER, lines.get(1), ServerAddress.USER_HEADER, name);
        var address = new ServerAddress(URI.create(lines.get(0)), credentials, Optional.empty());
        return Optional.of(new ClientLease(address, lock));
      }
      Files.write(folder.resolve(REQUEST_FILE), new byte[0]);
    } catch (IOException e) {
      lock.close();
      throw e;
    }
    lock.close();
    return Optional.empty();
  }

  private synchronized void startIfRequested() {
    if (closed || listener.isPresent() || !Files.exists(folder.resolve(REQUEST_FILE))) {
      return;
    }
    String token = RandomTokens.hex(32);
    Router.Authentication authentication =
        incoming ->
            CompletableFuture.completedStage(
                incoming
                    .header(ServerAddress.TOKEN_HEADER)
                    .filter(given -> RandomTokens.same(token, given))
                    .flatMap(right -> incoming.header(ServerAddress.USER_HEADER))
                    .map(name -> new AuthenticatedUser(URLDecoder.decode(name, UTF_8), Role.ADMIN))
                    .map(Login.Lasting::new));
    try {
      ServerSettings loopback =
          ServerSettings.of(ConfigFactory.parseString("orrery.server.port = 0"));
      var router = new Router(calls.get().all(), authentication, (route, status, taken) -> {});
      listener = Optional.of(new HttpListener(loopback, router));
      // A draft is its owner's alone from the start.
      try (DraftFile draft = DraftFile.of(folder.resolve(ADDRESS_FILE))) {
        Files.write(draft.path(), List.of(listener.get().address().toString(), token));
        draft.publish();
      }
    } catch (IOException | Refusal e) {
      LOG.warn("Other commands cannot go through this one: {}", e.getMessage());
    }
  }

  /** Says whether all clients have left, and then takes no more. */
  public synchronized boolean tryStop() {
    closed = true;
    if (listener.isEmpty()) {
      return true;
    }
    try (FileChannel lock = openLock(folder)) {
      boolean alone = tryLock(lock, false);
      if (alone) {
        removeFiles();
      }
      return alone;
    } catch (IOException folderIsGone) {
      return true;
    }
  }

  /** Clients that are still connected are cut off. */
  @Override
  public synchronized void close() {
    closed = true;
    poller.shutdown();
    removeFiles();
    listener.ifPresent(HttpListener::close);
  }

  private void removeFiles() {
    Stream.of(ADDRESS_FILE, REQUEST_FILE)
        .forEach(name -> FileUtils.deleteQuietly(folder.resolve(name).toFile()));
  }

  private static FileChannel openLock(Path folder) throws IOException {
    return FileChannel.open(
        folder.resolve(LOCK_FILE),
        StandardOpenOption.CREATE,
        StandardOpenOption.READ,
        StandardOpenOption.WRITE);
  }

  private static boolean tryLock(FileChannel lock, boolean shared) throws IOException {
    try {
      return lock.tryLock(0, Long.MAX_VALUE, shared) != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return shared;
    }
  }
}
