import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;

/** The front tier: it greets, and asks the store which visit this is. */
final class Web {
  private Web() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    String greeting = System.getenv("GREETING");
    URI store = URI.create(System.getenv("STORE_URL"));
    Server.serve(arguments, () -> greeting + "! This is visit " + read(store) + ".");
  }

  private static String read(URI address) throws IOException {
    try (InputStream body = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8).strip();
    }
  }
}
