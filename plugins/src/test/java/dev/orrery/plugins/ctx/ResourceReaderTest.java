package dev.orrery.plugins.ctx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.plugins.script.TestInvocation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ResourceReaderTest {
  @TempDir Path folder;

  private final ResourceReader resources = new ResourceReader(Duration.ofMillis(500));

  @ParameterizedTest
  @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nthe start"})
  void aDownloadThatStallsFailsAndHangsUp(String sent) throws Exception {
    Path target = Files.createFile(folder.resolve("copy"));

    assertGivesUp(sent, url -> resources.read(new TestInvocation(), url));
    assertGivesUp(sent, url -> resources.copy(new TestInvocation(), url, target));
  }

  @Test
  void anImpossiblePortIsNotWorthAnotherTry() {
    assertThatThrownBy(
            () -> new ResourceReader().read(new TestInvocation(), "http://127.0.0.1:99999/a"))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContaining("is not a valid URL");
  }

  private interface Download {
    void from(String url) throws IOException, InterruptedException;
  }

  private static void assertGivesUp(String sent, Download download) throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      FutureTask<String> heardUntilHangUp =
          new FutureTask<>(
              () -> {
                ByteArrayOutputStream heard = new ByteArrayOutputStream();
                try (Socket client = server.accept()) {
                  client.getOutputStream().write(sent.getBytes(UTF_8));
                  client.getInputStream().transferTo(heard);
                } catch (SocketException reset) {
                  // That is a way to hang up.
                }
                return heard.toString(UTF_8);
              });
      new Thread(heardUntilHangUp).start();
      String url = "http://127.0.0.1:" + server.getLocalPort() + "/a";

      assertThatThrownBy(() -> download.from(url + "?key=secret"))
          .isExactlyInstanceOf(IOException.class)
          .hasMessage("cannot download " + url + ": nothing came for 0.5 s");
      assertThat(heardUntilHangUp.get()).startsWith("GET /a");
    }
  }
}
