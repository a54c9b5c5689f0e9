import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** The back tier: it answers each request with the next number. */
final class Store {
  private Store() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    AtomicLong visits = new AtomicLong();
    Server.serve(arguments, () -> String.valueOf(visits.incrementAndGet()));
  }
}
