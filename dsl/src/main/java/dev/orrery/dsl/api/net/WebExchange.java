package dev.orrery.dsl.api.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hc.client5.http.ConnectTimeoutException;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.BasicScheme;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.Timeout;

/** One request and its answer, in the terms of Apache's client. */
final class WebExchange {
  private static final String PROXY = "orrery.proxy";

  /** A server gets the chance to refuse a larger body before it is sent. */
  private static final int LARGEST_UNASKED = 1 << 20;

  private final WebRequest request;
  private final Optional<URI> proxy;
  private final Duration silence;
  private final HttpUriRequestBase sent;

  /** Fails when the time is up. */
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  WebExchange(WebRequest request, Optional<URI> proxy, Duration silence) {
    this.request = request;
    this.proxy = proxy;
    this.silence = silence;
    sent = new HttpUriRequestBase(request.method(), WebUrls.asSent(request.url()));
    request.headers().forEach(sent::setHeader);
    if (proxy.isPresent() && !WebUrls.isSecure(request.url())) {
      // Tinyproxy hangs up after each answer without saying so, which would fail the next request.
      sent.setHeader("Connection", "close");
    }
    WebRequest.Body body = request.body();
    if (body.length() > 0) {
      sent.setEntity(new EntityTemplate(body.length(), null, null, body.writer()::writeTo));
    }
    sent.setConfig(
        RequestConfig.custom()
            .setResponseTimeout(Timeout.of(silence))
            .setExpectContinueEnabled(body.length() > LARGEST_UNASKED)
            .setProtocolUpgradeEnabled(false)
            .build());
  }

  static HttpRoute routeTo(HttpHost target, HttpContext context) {
    boolean secure = target.getSchemeName().equals("https");
    return context.getAttribute(PROXY) instanceof HttpHost proxy
        ? new HttpRoute(target, null, proxy, secure)
        : new HttpRoute(target, null, secure);
  }

  WebResponse sendWith(HttpClient http) throws IOException {
    request.timeLimit().ifPresent(this::endAfter);
    HttpClientContext context = HttpClientContext.create();
    proxy.ifPresent(url -> useProxy(url, context));
    try {
      ClassicHttpResponse answer = http.executeOpen(hostOf(request.url()), sent, context);
      // What a proxy says to CONNECT must not pass for the word of a server that has proved itself.
      if (answer.getCode() == 407
          || (WebUrls.isSecure(request.url()) && context.getSSLSession() == null)) {
        throw new IOException(
            "the login for the proxy is missing or wrong (status " + answer.getCode() + ")");
      }
      Map<String, String> headers = new HashMap<>();
      for (Header each : answer.getHeaders()) {
        headers.putIfAbsent(each.getName().toLowerCase(Locale.ROOT), each.getValue());
      }
      HttpEntity entity = answer.getEntity();
      return new WebResponse(
          request.url(),
          answer.getCode(),
          headers,
          entity == null
              ? new Body(InputStream.nullInputStream(), 0)
              : new Body(entity.getContent(), entity.getContentLength()));
    } catch (IOException | IllegalStateException | IllegalArgumentException e) {
      // The client throws the second kind if it is cancelled between two steps.
      hangUp();
      throw explained(e);
    }
  }

  private void endAfter(Duration limit) {
    var unused =
        ended
            .orTimeout(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS)
            .exceptionally(late -> sent.cancel());
  }

  private void hangUp() {
    ended.complete(true);
    sent.cancel();
  }

  /** The login goes with the first request, as curl sends it, and answers any other challenge. */
  private static void useProxy(URI url, HttpClientContext context) {
    HttpHost host = hostOf(url);
    context.setAttribute(PROXY, host);
    WebUrls.loginOf(url, UTF_8)
        .map(login -> login.split(":", 2))
        .map(login -> new UsernamePasswordCredentials(login[0], login[1].toCharArray()))
        .ifPresent(
            login -> {
              BasicScheme basic = new BasicScheme();
              basic.initPreemptive(login);
              context.resetAuthExchange(host, basic);
              context.setCredentialsProvider(
                  CredentialsProviderBuilder.create().add(host, login).build());
            });
  }

  private static HttpHost hostOf(URI url) {
    return new HttpHost(
        url.getScheme(), WebUrls.hostOf(url).replaceAll("[\\[\\]]", ""), WebUrls.portOf(url));
  }

  private String firstHop() {
    return proxy
        .map(url -> "the proxy " + WebUrls.hostOf(url) + ":" + WebUrls.portOf(url))
        .orElse("the host " + WebUrls.hostOf(request.url()));
  }

  private IOException explained(Exception e) {
    if (ended.isCompletedExceptionally()) {
      return new SocketTimeoutException(
          "it timed out after " + seconds(request.timeLimit().orElseThrow()));
    } else if (Thread.currentThread().isInterrupted()) {
      return new IOException("it was interrupted", e);
    } else if (e instanceof UnknownHostException) {
      return new IOException(firstHop() + " is unknown", e);
    } else if (e instanceof ConnectException || e instanceof ConnectTimeoutException) {
      IOException refused =
          proxy.isPresent()
              ? new IOException("no connection could be made to " + firstHop())
              : new ConnectException(
                  "no connection could be made to " + WebUrls.hostOf(request.url()));
      refused.initCause(e);
      return refused;
    } else if (e instanceof SocketTimeoutException) {
      return new SocketTimeoutException(
          silence.isZero()
              ? firstHop() + " does not answer"
              : "nothing came for " + seconds(silence));
    } else if (e instanceof SSLPeerUnverifiedException
        || ExceptionUtils.indexOfType(e, CertificateException.class) >= 0) {
      return new SSLPeerUnverifiedException(
          "the certificate of %s is not trusted (%s)"
              .formatted(
                  WebUrls.hostOf(request.url()), ExceptionUtils.getRootCause(e).getMessage()));
    }
    String why = Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
    return new IOException(proxy.isPresent() ? why.strip() + ", at " + firstHop() : why, e);
  }

  private static String seconds(Duration time) {
    return time.toMillis() / 1000.0 + " s";
  }

  /** The client's own stream would read to the end when it is closed, and there may be none. */
  private final class Body extends ProxyInputStream {
    private long left;

    Body(InputStream content, long length) {
      super(content);
      left = length;
    }

    @Override
    protected void afterRead(int count) {
      left -= Math.max(0, count);
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
      throw explained(e);
    }

    @Override
    public void close() throws IOException {
      try {
        if (left == 0) {
          // That keeps the connection for another request.
          super.close();
        }
      } finally {
        hangUp();
      }
    }
  }
}
