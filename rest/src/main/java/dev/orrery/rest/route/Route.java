package dev.orrery.rest.route;

import dev.orrery.rest.access.Role;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One thing that the server does.
 *
 * @param path in which {@code {name}} stands for any one segment
 * @param role the least that may ask for it
 */
public record Route(String method, String path, Role role, Kind kind, Handler handler) {
  /** How its requests are taken. */
  public enum Kind {
    ORDINARY,
    /** An operator's body may be as large as an archive. */
    UPLOAD,
    /** Open to all, and answered even if every thread is busy. So its handler must not block. */
    HEALTH_CHECK
  }

  /** It runs on a thread that may block. */
  public interface Handler {
    ApiResponse handle(ApiRequest request) throws IOException;
  }

  /** Reads a method and a path, as in {@code GET /health}. */
  public static Route of(String line, Role role, Handler handler) {
    int space = line.indexOf(' ');
    return new Route(
        line.substring(0, space), line.substring(space + 1), role, Kind.ORDINARY, handler);
  }

  public Route as(Kind other) {
    return new Route(method, path, role, other, handler);
  }

  public Route under(String prefix) {
    return new Route(method, prefix + path, role, kind, handler);
  }

  /** Load balancers ask an open page with any of three methods. */
  boolean takes(String asked) {
    return method.equals(asked)
        || (role == Role.NOBODY
            && method.equals("GET")
            && List.of("HEAD", "OPTIONS").contains(asked));
  }

  /** What its names stand for in these segments, if it fits them. */
  Optional<Map<String, String>> match(List<String> segments) {
    String[] own = path.equals("/") ? new String[0] : path.substring(1).split("/", -1);
    if (own.length != segments.size()) {
      return Optional.empty();
    }
    Map<String, String> names = new HashMap<>();
    for (int i = 0; i < own.length; i++) {
      if (own[i].startsWith("{")) {
        names.put(own[i].substring(1, own[i].length() - 1), segments.get(i));
      } else if (!own[i].equals(segments.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(names);
  }

  @Override
  public String toString() {
    return method + " " + path;
  }
}
