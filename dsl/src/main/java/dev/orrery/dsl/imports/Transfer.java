package dev.orrery.dsl.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.yaml.Source;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.input.BoundedInputStream;

/** One download, with its redirects, under one deadline. */
final class Transfer {
  private static final int MOST_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final String ADVICE = "check the URL, or import a copy by its path";

  /** It follows no redirect itself, since it would take the credentials along to any host. */
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI asked;
  private final Duration timeout;
  private final AllowedUrls allowed;
  private final long start = System.nanoTime();

  Transfer(URI asked, ImportSettings settings) {
    this.asked = asked;
    this.timeout = settings.timeout();
    this.allowed = settings.allowedUrls();
  }

  /** Makes something of the body that was found at this URL. */
  private interface Taker<T> {
    T take(InputStream body, URI url) throws Unreachable;
  }

  Download run() throws Unreachable {
    return run((body, url) -> new Download(url, text(body, url)));
  }

  /** Saves it, if it has no more than so many bytes. */
  void save(Path file, long limit) throws Unreachable {
    long size =
        run(
            (body, url) ->
                aside(
                    () ->
                        Files.copy(
                            BoundedInputStream.builder()
                                .setInputStream(body)
                                .setMaxCount(limit + 1)
                                .get(),
                            file,
                            StandardCopyOption.REPLACE_EXISTING),
                    url));
    if (size > limit) {
      throw failure("it is larger than " + (limit >> 20) + " MiB", ADVICE);
    }
  }

  private <T> T run(Taker<T> taker) throws Unreachable {
    URI url = asked;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      if (!allowed.allows(url)) {
        throw new Unreachable(
            "forbidden-import",
            "cannot download " + Urls.shown(url.toString()) + ": " + AllowedUrls.ADVICE,
            "put a copy in the blueprint, and import it by its path");
      }
      HttpResponse<InputStream> response =
          await(CLIENT.sendAsync(request(url), HttpResponse.BodyHandlers.ofInputStream()), url);
      try (InputStream body = response.body()) {
        if (response.statusCode() == 200) {
          return taker.take(body, url);
        }
        Optional<String> location = response.headers().firstValue("Location");
        if (!REDIRECTS.contains(response.statusCode()) || location.isEmpty()) {
          throw failure("the server answered with status " + response.statusCode(), ADVICE);
        }
        url = redirected(url, location.get());
      } catch (IOException e) {
        throw failure(reason(e, url), ADVICE);
      }
    }
    throw failure("it redirects more than " + MOST_REDIRECTS + " times", ADVICE);
  }

  private HttpRequest request(URI url) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(Urls.withoutUser(url.toString())));
    String user = url.getUserInfo();
    if (user != null) {
      byte[] credentials = (user.contains(":") ? user : user + ":").getBytes(UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
    return request.build();
  }

  private URI redirected(URI from, String location) throws Unreachable {
    URI to = from.resolve(Urls.parse(location));
    if (!Urls.isWeb(to.toString())) {
      throw failure("it redirects to something that is no http(s) URL", ADVICE);
    }
    Urls.requireServer(to);
    boolean sameScheme = from.getScheme().equalsIgnoreCase(to.getScheme());
    if (!sameScheme && to.getScheme().equalsIgnoreCase("http")) {
      throw failure("it redirects from https to http", ADVICE);
    }
    boolean sameServer =
        sameScheme
            && Objects.equals(from.getHost(), to.getHost())
            && from.getPort() == to.getPort();
    return sameServer && from.getRawUserInfo() != null && to.getRawUserInfo() == null
        ? URI.create(to.getScheme() + "://" + from.getRawUserInfo() + "@" + afterScheme(to))
        : to;
  }

  private static String afterScheme(URI url) {
    return url.getRawSchemeSpecificPart().substring("//".length());
  }

  /** The client's own time-out ends with the headers, so another thread reads the body. */
  private <T> T aside(Callable<T> read, URI url) throws Unreachable {
    FutureTask<T> reading = new FutureTask<>(read);
    Thread reader = new Thread(reading, "orrery-download");
    reader.setDaemon(true);
    reader.start();
    return await(reading, url);
  }

  private String text(InputStream body, URI url) throws Unreachable {
    byte[] bytes = aside(() -> body.readNBytes(Source.LARGEST_FILE + 1), url);
    if (bytes.length > Source.LARGEST_FILE) {
      throw failure("it is larger than " + (Source.LARGEST_FILE >> 20) + " MiB", ADVICE);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw failure("it is not UTF-8 text", ADVICE);
    }
  }

  private <T> T await(Future<T> step, URI url) throws Unreachable {
    try {
      long left = TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - start);
      return step.get(left, TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw failure(
          "it timed out after " + timeout.toMillis() / 1000.0 + " s",
          "try again, or raise the setting orrery.imports.timeout");
    } catch (ExecutionException e) {
      throw failure(reason(Objects.requireNonNullElse(e.getCause(), e), url), ADVICE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure("it was interrupted", "try again");
    } finally {
      step.cancel(true);
    }
  }

  private static String reason(Throwable thrown, URI url) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnresolvedAddressException || cause instanceof UnknownHostException) {
        return "the host " + url.getHost() + " is unknown";
      }
    }
    return thrown instanceof ConnectException
        ? "no connection could be made to " + url.getHost()
        : Objects.requireNonNullElse(thrown.getMessage(), thrown.getClass().getSimpleName());
  }

  private Unreachable failure(String reason, String hint) {
    return new Unreachable(
        "failed-download", "cannot download " + Urls.shown(asked.toString()) + ": " + reason, hint);
  }
}
