package dev.orrery.dsl.api.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A server or a proxy that answers byte for byte as it is told, and notes what it was asked. */
final class TestSite implements AutoCloseable {
  final List<String> asked = new CopyOnWriteArrayList<>();

  private final Map<String, String> answers = new ConcurrentHashMap<>();
  private final ServerSocket server = new ServerSocket(0, 9, InetAddress.getLoopbackAddress());
  private final SSLContext tls;

  /** With a context it speaks TLS: at once, or after it has accepted a CONNECT. */
  TestSite(SSLContext tls) throws IOException {
    this.tls = tls;
    Thread thread = new Thread(this::serve);
    thread.setDaemon(true);
    thread.start();
  }

  String address() {
    return "127.0.0.1:" + server.getLocalPort();
  }

  /** The head is a status, and any headers. Each character stands for a byte. */
  TestSite on(String target, String head, String body) {
    answers.put(target, "HTTP/1.1 " + head.replace("\n", "\r\n") + "\r\n\r\n" + body);
    return this;
  }

  private void serve() {
    while (!server.isClosed()) {
      try (Socket client = server.accept()) {
        boolean isProxy = answers.keySet().stream().anyMatch(target -> target.endsWith(":443"));
        if (isProxy) {
          answer(client);
        }
        try (Socket inner = tls == null ? client : secured(client)) {
          answer(inner);
        }
      } catch (IOException hungUp) {
        // The test sees what the client made of it.
      }
    }
  }

  private Socket secured(Socket client) throws IOException {
    SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(client, null, true);
    socket.startHandshake();
    return socket;
  }

  private void answer(Socket client) throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
    StringBuilder head = new StringBuilder();
    for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
      head.append(line).append('\n');
    }
    if (!head.isEmpty()) {
      asked.add(head.toString());
      String target = head.toString().split(" ", -1)[1];
      client
          .getOutputStream()
          .write(answers.getOrDefault(target, "HTTP/1.1 404 \r\n\r\n").getBytes(ISO_8859_1));
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
