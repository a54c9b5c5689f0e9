package dev.orrery.server.http;

import java.util.Optional;
import org.apache.commons.lang3.Strings;

/**
 * A request's path, cut where the server is mounted. Both parts are still percent-encoded.
 *
 * @param prefix empty at the root, and never with a slash at its end
 */
record MountedPath(String prefix, String rest) {
  /**
   * None if the request is not for this server.
   *
   * @param own the path in the server's settings
   * @param unmatched the end of the path, which the application's directives have left
   */
  static Optional<MountedPath> of(String whole, String unmatched, String own) {
    String matched = Strings.CS.removeEnd(whole, unmatched);
    String outer = Strings.CS.removeEnd(matched, "/");
    String left = matched.substring(outer.length()) + unmatched;
    return (left + "/").startsWith(own + "/")
        ? Optional.of(new MountedPath(outer + own, left.substring(own.length())))
        : Optional.empty();
  }

  /** The console's links are relative, so its own address must end in a slash. */
  Optional<String> withMissingSlash() {
    return rest.isEmpty() && !prefix.isEmpty()
        ? Optional.of("." + prefix.substring(prefix.lastIndexOf('/')) + "/")
        : Optional.empty();
  }
}
