package dev.orrery.plugins.openstack.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** A path and query within one service, escaped. */
public record RequestPath(CloudService service, String path) {
  public RequestPath where(String name, String value) {
    return new RequestPath(
        service, path + (path.contains("?") ? "&" : "?") + name + "=" + escape(value));
  }

  /**
   * The page that a link leads to. Only its query counts: behind a proxy a service may not know its
   * own address, and the token must go nowhere else.
   */
  RequestPath page(String link) {
    return new RequestPath(service, withoutQuery() + link.replaceFirst("^[^?]*", ""));
  }

  String withoutQuery() {
    return path.replaceFirst("\\?.*", "");
  }

  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
