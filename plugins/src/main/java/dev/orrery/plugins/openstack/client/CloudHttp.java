package dev.orrery.plugins.openstack.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.net.WebClient;
import dev.orrery.dsl.api.net.WebRequest;
import dev.orrery.dsl.api.net.WebResponse;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.input.BadInput;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Sends requests. All that is not a success becomes a {@link CloudFault}. */
record CloudHttp(WebClient http, Duration timeout) {
  record Answer(CloudResource body, WebResponse response) {}

  Answer send(String root, CloudRequest request) throws InterruptedException {
    String where = "%s at %s".formatted(request.address().service().title(), WebUrls.shown(root));
    try (WebResponse response = follow(urlOf(root, request), request, where)) {
      String text = new String(response.body().readAllBytes(), UTF_8);
      if (response.status() / 100 != 2) {
        throw CloudFault.of(request, response, text);
      }
      return new Answer(
          CloudResource.of(text.isBlank() ? Value.none() : ValueJson.parse(text)), response);
    } catch (IllegalArgumentException notJson) {
      throw CloudFault.unanswered(
          "%s answered %s with something that is not JSON".formatted(where, request),
          CloudFault.Remedy.RETRY);
    } catch (SSLPeerUnverifiedException e) {
      throw new BadInput("%s: %s. Give its authority as ca_cert".formatted(where, e.getMessage()));
    } catch (IOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw CloudFault.unanswered(
          "%s did not answer %s: %s".formatted(where, request, e.getMessage()),
          CloudFault.Remedy.RETRY);
    }
  }

  /** As in OpenStack's own clients, a redirect keeps the method and the body. */
  private WebResponse follow(URI first, CloudRequest request, String where) throws IOException {
    Map<String, String> headers = request.with("Accept", "application/json").headers();
    Optional<Duration> limit = request.isUpload() ? Optional.empty() : Optional.of(timeout);
    URI url = first;
    for (int redirects = 0; redirects <= WebResponse.MOST_REDIRECTS; redirects++) {
      WebResponse response =
          http.send(new WebRequest(request.method(), url, headers, request.body(), limit));
      // A 303 says that the request was carried out, so only a GET is sent again.
      if (!response.isRedirect() || (response.status() == 303 && !request.method().equals("GET"))) {
        return response;
      }
      response.close();
      url = onTheSameHost(response, where);
    }
    throw new IOException("it redirects more than " + WebResponse.MOST_REDIRECTS + " times");
  }

  /** Each request holds a password or a token. */
  private static URI onTheSameHost(WebResponse redirect, String where) {
    String why;
    try {
      URI to = redirect.location();
      if (WebUrls.hostOf(to).equals(WebUrls.hostOf(redirect.url()))) {
        return to;
      }
      why = "it redirects to another host, " + WebUrls.shown(to.toString());
    } catch (IOException e) {
      why = String.valueOf(e.getMessage());
    }
    throw new BadInput(
        "%s: %s, where no password or token is sent. If that is the cloud, give it as auth_url or as the service's URL"
            .formatted(where, why));
  }

  private static URI urlOf(String root, CloudRequest request) {
    try {
      return WebUrls.parseWeb(root + request.address().path());
    } catch (URISyntaxException e) {
      throw new BadInput(
          "'%s' is no http or https URL. Check auth_url and the endpoints that replace the catalogue's"
              .formatted(WebUrls.withoutLogin(root)));
    }
  }
}
