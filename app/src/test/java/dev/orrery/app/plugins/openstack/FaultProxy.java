package dev.orrery.app.plugins.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands before every service of the test cloud, and lets a test meddle with each exchange. */
final class FaultProxy implements AutoCloseable {
  /** A request on its way. Its path begins at the service's host. */
  static final class Call {
    final String method;
    final int port;
    final Map<String, String> headers = new HashMap<>();
    final byte[] body;
    String path;

    private Call(HttpExchange exchange) throws IOException {
      String[] parts = exchange.getRequestURI().toString().split("/", 3);
      method = exchange.getRequestMethod();
      port = Integer.parseInt(parts[1]);
      path = "/" + parts[2];
      body = exchange.getRequestBody().readAllBytes();
      exchange
          .getRequestHeaders()
          .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
      headers
          .keySet()
          .removeIf(name -> !name.matches("x-.*|openstack-.*|content-type|accept|if-match"));
    }

    boolean isLogin() {
      return path.endsWith("/auth/tokens");
    }

    boolean changesSomething() {
      return !method.equals("GET") && !isLogin();
    }

    /** The same for a request and its repetition. */
    String identity() {
      return method + " " + path + " " + new String(body, UTF_8);
    }

    Answer forward() throws IOException, InterruptedException {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
              .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
      headers.forEach(request::header);
      return TestCloud.send(request.build());
    }
  }

  record Answer(int status, Map<String, String> headers, String body) {
    /** The connection is closed, with nothing said. */
    static final Answer LOST = new Answer(0, Map.of(), "");

    Answer edited(String pattern, String replacement) {
      return new Answer(status, headers, body.replaceAll(pattern, replacement));
    }
  }

  interface Meddler {
    Answer answer(Call call) throws IOException, InterruptedException;
  }

  volatile Meddler meddler = Call::forward;

  private final TestCloud cloud;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  FaultProxy(TestCloud cloud) throws IOException {
    this.cloud = cloud;
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  String keystone() {
    return address() + cloud.firstPort;
  }

  private String address() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Call call = new Call(exchange);
      Answer answer = meddler.answer(call);
      if (!answer.equals(Answer.LOST)) {
        // The catalogue leads back here. Links to further pages do not, as behind many a real
        // proxy.
        byte[] body =
            (call.isLogin() ? answer.edited("http://127\\.0\\.0\\.1:", address()) : answer)
                .body()
                .getBytes(UTF_8);
        answer.headers().forEach(exchange.getResponseHeaders()::add);
        exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
