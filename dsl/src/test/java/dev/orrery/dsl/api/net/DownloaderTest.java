package dev.orrery.dsl.api.net;

import static dev.orrery.dsl.api.net.TestPems.joined;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.dsl.api.imports.AllowedUrls;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DownloaderTest {
  private final Map<String, String> variables = new HashMap<>();
  private Optional<Path> caFile = Optional.empty();
  private AllowedUrls allowed = AllowedUrls.ANY;
  private TestSite site;
  private TestSite secure;

  @BeforeEach
  void start() throws IOException, GeneralSecurityException {
    PemFile pem = joined("ec.crt issuer.crt ec.key");
    site = new TestSite(null);
    secure = new TestSite(TlsIdentity.of(pem, pem).context(TlsTrust.JVM));
  }

  @AfterEach
  void stop() throws IOException {
    site.close();
    secure.close();
  }

  private String get(String url) throws DownloadException, InterruptedException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    NetworkSettings network = new NetworkSettings(variables, TestPems.FOLDER, caFile);
    new Downloader(network, allowed, Duration.ofMinutes(1), false).copy(url, body, 1 << 20);
    return body.toString(ISO_8859_1);
  }

  private String at(String path) {
    return "http://" + site.address() + path;
  }

  private static String basic(String login) {
    return "Authorization: Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
  }

  private static String gzip(String content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream packed = new GZIPOutputStream(bytes)) {
      packed.write(content.getBytes(ISO_8859_1));
    }
    return bytes.toString(ISO_8859_1);
  }

  @Test
  void aLoginStaysWithItsServer() throws Exception {
    variables.put("REQUESTS_CA_BUNDLE", "root.crt");
    site.on("/a", "302 \nLocation: " + at("/b"), "")
        .on("/b", "307 \nLocation: https://" + secure.address() + "/c", "");
    secure.on("/c", "200 ", "found");

    assertThat(get("http://ann%40x:p%2F@ +ü@" + site.address() + "/a")).isEqualTo("found");
    assertThat(site.asked).hasSize(2).allMatch(head -> head.contains(basic("ann@x:p/@ +ü")));
    assertThat(secure.asked).singleElement().asString().doesNotContain("Authorization");
  }

  @Test
  void whatOnlyLooksLikeALoginIsSentAsWritten() throws Exception {
    site.on("/get?from=ftp://ann@mirror/a", "200 ", "one")
        .on("/?for=ann@other.test", "200 ", "two");

    assertThat(get(at("/get?from=ftp://ann@mirror/a"))).isEqualTo("one");
    assertThat(get("http://bob:pw@" + site.address() + "?for=ann@other.test")).isEqualTo("two");
    assertThat(site.asked).allMatch(head -> head.contains("Host: " + site.address()));
  }

  @Test
  void noErrorShowsALoginOrAQuery() {
    for (String password : List.of("hunter2", "a hunter2", "a/hunter2", "a#hunter2", "hunter2?")) {
      assertThatThrownBy(() -> get("http://ann:" + password + "@" + site.address() + "/a?hunter2"))
          .hasMessageContaining(at("/a"))
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void spacesAndOtherLettersAreEscapedOnce() throws Exception {
    String raw = new String("Å à✓.sh".getBytes(UTF_8), ISO_8859_1);
    site.on("/a%20b/%C3%BC%20%7C100%25?x=%7B1%202%7D", "302 \nLocation: " + raw, "")
        .on("/a%20b/%C3%85%20%C3%A0%E2%9C%93.sh", "302 \nLocation: ?v=2", "")
        .on("/a%20b/%C3%85%20%C3%A0%E2%9C%93.sh?v=2", "200 ", "found");

    assertThat(get(at("/a b/ü%20|100%?x={1 2}#top"))).isEqualTo("found");
  }

  @Test
  void gzipIsUndoneUnlessItIsTheFileItself() throws Exception {
    String packed = "200 \nContent-Encoding: gzip";
    site.on("/a.sh", packed, gzip("one") + gzip("two"))
        .on("/once.tar.gz", packed, gzip("tar"))
        .on("/twice.tgz", packed, gzip(gzip("tar")))
        .on("/bomb", packed, gzip("0".repeat(2 << 20)))
        .on("/cut", packed, gzip("one").substring(0, 15))
        .on("/other", "200 \nContent-Encoding: br", "");

    assertThat(get(at("/a.sh"))).isEqualTo("onetwo");
    assertThat(List.of(get(at("/once.tar.gz")), get(at("/twice.tgz")))).containsOnly(gzip("tar"));
    assertThatThrownBy(() -> get(at("/bomb"))).hasMessageEndingWith("larger than 1 MiB");
    assertThatThrownBy(() -> get(at("/cut"))).isInstanceOf(DownloadException.class);
    assertThatThrownBy(() -> get(at("/other"))).hasMessageEndingWith("'br' is not supported");
  }

  @Test
  void halfAFileIsNoFile() {
    site.on("/a", "200 \nContent-Length: 9", "half");

    assertThatThrownBy(() -> get(at("/a"))).hasMessageContaining("Premature end");
  }

  @Test
  void aProxyGetsItsLoginAndTheServerItsOwn() throws Exception {
    variables.put("http_proxy", "bob:s%40fe@" + site.address());
    site.on("http://my_host.test/a", "200 ", "found");

    assertThat(get("http://ann:pw@my_host.test/a")).isEqualTo("found");
    assertThat(site.asked.get(0))
        .contains("Proxy-" + basic("bob:s@fe"), "\n" + basic("ann:pw"), "Connection: close");
  }

  @Test
  void aTunnelKeepsTheTwoLoginsApart() throws Exception {
    variables.put("HTTPS_PROXY", "http://bob:safe@" + secure.address());
    caFile = Optional.of(TestPems.FOLDER.resolve("root.crt"));
    secure
        .on("my_host.test:443", "200 ", "")
        .on("other.test:443", "200 ", "")
        .on("locked.test:443", "401 \nWWW-Authenticate: Basic\nContent-Length: 0", "")
        .on("closed.test:443", "302 \nContent-Length: 0\nLocation: https://my_host.test/a", "")
        .on("/a", "200 ", "found");

    assertThat(get("https://ann:pw@my_host.test/a")).isEqualTo("found");
    assertThat(secure.asked.get(0)).contains(basic("bob:safe")).doesNotContain(basic("ann:pw"));
    assertThat(secure.asked.get(1)).contains(basic("ann:pw")).doesNotContain("Proxy-Auth");
    assertThatThrownBy(() -> get("https://other.test/a")).hasMessageContaining("is not trusted");
    assertThatThrownBy(() -> get("https://locked.test/a")).hasMessageContaining("for the proxy");
    assertThatThrownBy(() -> get("https://closed.test/a"))
        .hasMessageEndingWith("302, at the proxy " + secure.address());
  }

  @Test
  void anAuthorityMustBeGivenAndHttpsIsNotLeft() throws Exception {
    String url = "https://" + secure.address() + "/a";
    secure.on("/a", "302 \nLocation: " + at("/b"), "");
    site.on("/b", "200 ", "found");

    assertThatThrownBy(() -> get(url)).hasMessageContainingAll("not trusted", "ca-file");
    variables.put("SSL_CERT_FILE", "none.crt");
    assertThatThrownBy(() -> get(url)).hasMessageContaining("SSL_CERT_FILE: there is no file");
    assertThat(get(at("/b"))).isEqualTo("found");
    variables.put("SSL_CERT_FILE", "root.crt");
    assertThatThrownBy(() -> get(url)).hasMessageContaining("redirects from https to http");
  }

  @Test
  void aRedirectLeadsOnlyWhereItIsAllowed() {
    allowed = new AllowedUrls(Optional.of(List.of(URI.create(at("/open/")))));
    site.on("/open/a", "302 \nLocation: ../closed", "");

    assertThatThrownBy(() -> get(at("/open/a"))).hasMessageContaining("allowed-urls");
    assertThat(site.asked).hasSize(1);
  }

  @Test
  void anInterruptEndsTheWait() throws IOException {
    try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      FutureTask<String> download =
          new FutureTask<>(() -> get("http://127.0.0.1:" + mute.getLocalPort()));
      Thread thread = new Thread(download);
      thread.start();
      try (Socket client = mute.accept()) {
        assertThat(client.getInputStream().read()).isEqualTo('G');
        thread.interrupt();
        assertThatThrownBy(download::get).hasCauseInstanceOf(InterruptedException.class);
      }
    }
  }
}
