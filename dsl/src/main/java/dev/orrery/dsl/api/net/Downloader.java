package dev.orrery.dsl.api.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.dsl.api.net.DownloadException.Reason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.IOUtils;

/**
 * Downloads imports, scripts, resources and archives.
 *
 * @param timeout how long nothing may come
 * @param timesWhole whether that is also the limit for a whole download, with its redirects
 */
public record Downloader(
    NetworkSettings network, AllowedUrls allowed, Duration timeout, boolean timesWhole) {
  private static final Pattern GZIP_FILE = Pattern.compile("(?i)\\.t?gz$");

  /**
   * Passes on what is at a URL, as it comes.
   *
   * @param limit the most bytes, once they are unpacked
   * @return where it was found, with the login that holds there
   */
  public URI copy(String url, OutputStream target, long limit)
      throws DownloadException, InterruptedException {
    URI asked;
    try {
      asked = WebUrls.parseWeb(url);
    } catch (URISyntaxException e) {
      // In such a URL there is no telling where a password ends.
      throw new DownloadException(
          Reason.INVALID_URL,
          "'%s' is not a valid URL: %s"
              .formatted(WebUrls.shown(url.replaceFirst("(?s)//.*@", "//")), e.getReason()));
    }
    try (WebClient client = new WebClient(network, Optional.empty(), timeout, timeout);
        WebResponse response = follow(asked, client)) {
      InputStream content = unpacked(response, asked);
      IOUtils.copyLarge(content, target, 0, limit, new byte[1 << 16]);
      if (content.read() >= 0) {
        throw failure(Reason.TOO_LARGE, asked, "it is larger than " + (limit >> 20) + " MiB");
      }
      return response.url();
    } catch (DownloadException e) {
      throw e;
    } catch (SocketTimeoutException e) {
      String why = "it timed out after " + timeout.toMillis() / 1000.0 + " s";
      throw failure(Reason.TIMED_OUT, asked, timesWhole ? why : String.valueOf(e.getMessage()));
    } catch (SSLPeerUnverifiedException e) {
      throw failure(
          Reason.OTHER, asked, e.getMessage() + "; set orrery.imports.ca-file to its authority");
    } catch (IOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw failure(Reason.OTHER, asked, String.valueOf(e.getMessage()));
    }
  }

  private WebResponse follow(URI asked, WebClient client) throws IOException {
    long start = System.nanoTime();
    URI url = asked;
    for (int redirects = 0; redirects <= WebResponse.MOST_REDIRECTS; redirects++) {
      if (!allowed.allows(url)) {
        throw failure(Reason.FORBIDDEN, url, AllowedUrls.ADVICE);
      }
      Duration left = timeout.minusNanos(System.nanoTime() - start);
      WebResponse response =
          client.send(request(url, timesWhole ? Optional.of(left) : Optional.empty()));
      if (response.status() == 200) {
        return response;
      }
      response.close();
      if (!response.isRedirect()) {
        throw new IOException("the server answered with status " + response.status());
      }
      url = withLoginOf(url, response.location());
    }
    throw new IOException("it redirects more than " + WebResponse.MOST_REDIRECTS + " times");
  }

  private static WebRequest request(URI url, Optional<Duration> timeLimit) {
    Map<String, String> headers = new HashMap<>(Map.of("Accept", "*/*", "Accept-Encoding", "gzip"));
    WebUrls.loginOf(url, ISO_8859_1)
        .map(login -> Base64.getEncoder().encodeToString(login.getBytes(ISO_8859_1)))
        .ifPresent(login -> headers.put("Authorization", "Basic " + login));
    return new WebRequest("GET", url, headers, WebRequest.Body.NONE, timeLimit);
  }

  /** A login stays with its server, which includes the step from its port 80 to its port 443. */
  private static URI withLoginOf(URI from, URI to) {
    String origin = WebUrls.originOf(from);
    String target = WebUrls.originOf(to);
    boolean sameServer =
        target.equals(origin)
            || target.equals(origin.replaceFirst("^http:(.*):80$", "https:$1:443"));
    String login = from.getRawAuthority().substring(0, from.getRawAuthority().indexOf('@') + 1);
    return sameServer && !to.getRawAuthority().contains("@")
        ? URI.create(to.getScheme() + "://" + login + to.getRawSchemeSpecificPart().substring(2))
        : to;
  }

  private static InputStream unpacked(WebResponse response, URI asked) throws IOException {
    String coding = response.header("Content-Encoding").orElse("").toLowerCase(Locale.ROOT);
    if (coding.matches(".*\\b(deflate|br|zstd|compress)\\b.*")) {
      throw new IOException("its Content-Encoding '%s' is not supported".formatted(coding));
    } else if (!coding.contains("gzip")) {
      return response.body();
    }
    byte[] start = response.body().readNBytes(1 << 16);
    InputStream body = new SequenceInputStream(new ByteArrayInputStream(start), response.body());
    boolean isGzipFile =
        GZIP_FILE.matcher(asked.getPath()).find()
            || GZIP_FILE.matcher(response.url().getPath()).find();
    // Some servers send that header for a file that is gzip itself, and pack nothing.
    return isGzipFile && !isPackedTwice(start) ? body : gunzipped(body);
  }

  private static boolean isPackedTwice(byte[] start) throws IOException {
    byte[] inner = gunzipped(new ByteArrayInputStream(start)).readNBytes(2);
    return GzipCompressorInputStream.matches(inner, inner.length);
  }

  private static InputStream gunzipped(InputStream body) throws IOException {
    return GzipCompressorInputStream.builder()
        .setInputStream(body)
        .setDecompressConcatenated(true)
        .get();
  }

  private static DownloadException failure(Reason reason, URI url, String why) {
    return new DownloadException(
        reason, "cannot download %s: %s".formatted(WebUrls.shown(url.toString()), why));
  }
}
