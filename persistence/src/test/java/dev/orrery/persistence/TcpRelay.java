package dev.orrery.persistence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** The network between a storage and a test's own PostgreSQL, which the test can break. */
final class TcpRelay implements AutoCloseable {
  private final ServerSocket door = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Queue<Socket> clients = new ConcurrentLinkedQueue<>();
  private final Queue<Socket> servers = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean loseCommit = new AtomicBoolean();
  private final AtomicBoolean loseAnswer = new AtomicBoolean();
  private final String url;
  private final int port;
  private volatile boolean blocked;

  TcpRelay(String url) throws IOException {
    this.url = url;
    port = URI.create(url.substring("jdbc:".length())).getPort();
    start(this::accept);
  }

  /** Statements are sent in full each time, so that a commit can be seen. */
  String url() {
    return url.replace(":" + port, ":" + door.getLocalPort()) + "&prepareThreshold=0";
  }

  /** Drops the clients' ends, and tells the server nothing. */
  void forget() throws IOException {
    closeAll(clients);
  }

  /** Drops both ends, and takes no new connection. */
  void block() throws IOException {
    blocked = true;
    closeAll(servers);
    closeAll(clients);
  }

  void unblock() {
    blocked = false;
  }

  /** The next commit ends its connection, before or after it has reached the server. */
  void breakNextCommit(boolean arrives) {
    (arrives ? loseAnswer : loseCommit).set(true);
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = door.accept();
      if (blocked) {
        client.close();
        continue;
      }
      Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      clients.add(client);
      servers.add(server);
      start(() -> passRequests(client, server));
      start(() -> server.getInputStream().transferTo(client.getOutputStream()));
    }
  }

  private void passRequests(Socket client, Socket server) throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int size; (size = client.getInputStream().read(buffer)) > 0; ) {
      boolean commits = new String(buffer, 0, size, ISO_8859_1).contains("COMMIT");
      if (commits && loseCommit.getAndSet(false)) {
        client.close();
        return;
      }
      boolean answerIsLost = commits && loseAnswer.getAndSet(false);
      if (answerIsLost) {
        client.shutdownOutput();
      }
      server.getOutputStream().write(buffer, 0, size);
    }
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void start(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException closed) {
                // That is how each of them ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private static void closeAll(Queue<Socket> sockets) throws IOException {
    for (Socket each = sockets.poll(); each != null; each = sockets.poll()) {
      each.close();
    }
  }

  @Override
  public void close() throws IOException {
    door.close();
    block();
  }
}
