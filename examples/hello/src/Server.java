import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** What both tiers share: one page of text on loopback, for as long as a lease file exists. */
final class Server {
  interface Page {
    String text() throws IOException;
  }

  private Server() {}

  /** The arguments are the folder that holds the lease, and the port. */
  static void serve(String[] arguments, Page page) throws IOException, InterruptedException {
    Path run = Path.of(arguments[0]);
    HttpServer server = HttpServer.create();
    try {
      server.bind(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[1])), 0);
    } catch (BindException e) {
      System.err.println("cannot listen on port " + arguments[1] + ": " + e.getMessage());
      System.exit(1);
    }
    server.createContext("/", exchange -> answer(exchange, page));
    server.start();
    try {
      Files.writeString(run.resolve("url"), "http://127.0.0.1:" + server.getAddress().getPort());
      while (Files.exists(run.resolve("lease"))) {
        Thread.sleep(100);
      }
    } finally {
      server.stop(0);
      Files.deleteIfExists(run.resolve("url"));
    }
  }

  private static void answer(HttpExchange exchange, Page page) throws IOException {
    try (exchange) {
      if (!exchange.getRequestURI().getPath().equals("/")) {
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      byte[] body = (page.text() + "\n").getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
