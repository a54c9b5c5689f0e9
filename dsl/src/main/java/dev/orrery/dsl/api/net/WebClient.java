package dev.orrery.dsl.api.net;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.NoopHostnameVerifier;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests through the right proxy, each once: it neither retries nor follows a redirect. It
 * has no threads, and keeps connections open until it is closed.
 */
public final class WebClient implements AutoCloseable {
  private static final int MOST_CONNECTIONS = 10_000;

  /** A server must not fill the heap with headers. */
  private static final Http1Config HEADS =
      Http1Config.custom().setMaxLineLength(64 << 10).setMaxHeaderCount(500).build();

  private final NetworkSettings network;
  private final Optional<TlsTrust> trust;
  private final Duration silence;
  private final CloseableHttpClient http;
  private @Nullable TlsSocketStrategy tls;

  /**
   * Connects to nothing yet.
   *
   * @param trust in place of the network's
   * @param silence how long nothing may come; zero for any time
   */
  public WebClient(
      NetworkSettings network, Optional<TlsTrust> trust, Duration timeToConnect, Duration silence) {
    this.network = network;
    this.trust = trust;
    this.silence = silence;
    var connections =
        PoolingHttpClientConnectionManagerBuilder.create()
            // Unlike a plain socket, a channel's gives way to an interrupt.
            .setDetachedSocketFactory(socks -> SocketChannel.open().socket())
            .setTlsSocketStrategy(
                (socket, host, port, attachment, context) ->
                    tls().upgrade(socket, host, port, attachment, context))
            .setConnectionFactory(
                ManagedHttpClientConnectionFactory.builder().http1Config(HEADS).build())
            .setDefaultConnectionConfig(
                ConnectionConfig.custom()
                    .setConnectTimeout(Timeout.of(timeToConnect))
                    .setSocketTimeout(Timeout.of(timeToConnect))
                    .setValidateAfterInactivity(TimeValue.ZERO_MILLISECONDS)
                    .build())
            .setMaxConnTotal(MOST_CONNECTIONS)
            .setMaxConnPerRoute(MOST_CONNECTIONS);
    http =
        HttpClientBuilder.create()
            .setConnectionManager(connections.build())
            .setRoutePlanner(WebExchange::routeTo)
            .setUserAgent("Orrery")
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableContentCompression()
            .disableCookieManagement()
            .disableConnectionState()
            .build();
  }

  /**
   * The answer, whatever its status. An interrupt fails the request or the reading, and the thread
   * stays interrupted.
   *
   * @throws IOException with a reason that people can read, and that holds no credential
   */
  public WebResponse send(WebRequest request) throws IOException {
    return new WebExchange(
            request, new ProxyChooser(network.variables()).forUrl(request.url()), silence)
        .sendWith(http);
  }

  /** Made when first needed, since plain HTTP must not wait for it, nor fail on a CA bundle. */
  private synchronized TlsSocketStrategy tls() throws SSLException {
    if (tls == null) {
      try {
        TlsTrust chosen = trust.isPresent() ? trust.get() : network.trust();
        tls =
            new DefaultClientTlsStrategy(
                chosen.context(),
                HostnameVerificationPolicy.CLIENT,
                chosen == TlsTrust.ANYONE
                    ? NoopHostnameVerifier.INSTANCE
                    : new DefaultHostnameVerifier());
      } catch (GeneralSecurityException e) {
        throw new SSLException(e.getMessage());
      }
    }
    return tls;
  }

  @Override
  public void close() {
    http.close(CloseMode.GRACEFUL);
  }
}
