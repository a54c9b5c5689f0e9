package dev.orrery.server.console;

import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import java.io.IOException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** The console's files, from the class path. They hold no data, so anyone may have them. */
public final class ConsoleAssets {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types lit-html";

  private static final Map<String, String> LIBRARIES =
      Map.of(
          "lit-html.js", "lit-html/3.3.2/lit-html.js",
          "dagre.js", "dagre/0.8.4/dist/dagre.min.js",
          "jszip.js", "jszip/3.10.1/dist/jszip.min.js");

  private static final Pattern NAME = Pattern.compile("[a-z-]+\\.(html|js|css|svg)");

  private ConsoleAssets() {}

  public static List<Route> routes() {
    return List.of(
        Route.of("GET /", Role.NOBODY, request -> serve("index.html")),
        Route.of("GET /console/{file}", Role.NOBODY, request -> serve(request.name("file"))));
  }

  private static ApiResponse serve(String name) throws IOException {
    Matcher parts = NAME.matcher(name);
    String resource =
        LIBRARIES.containsKey(name) ? "/META-INF/resources/webjars/" + LIBRARIES.get(name) : name;
    URL found = parts.matches() ? ConsoleAssets.class.getResource(resource) : null;
    if (found == null) {
      throw ApiError.notFound("the console has no such file");
    }
    String mediaType =
        switch (parts.group(1)) {
          case "svg" -> "image/svg+xml";
          case "js" -> "text/javascript; charset=utf-8";
          default -> "text/" + parts.group(1) + "; charset=utf-8";
        };
    return ApiResponse.bytes(200, mediaType, IOUtils.toByteArray(found))
        .with("Content-Security-Policy", POLICY)
        .with("Referrer-Policy", "no-referrer");
  }
}
