package dev.orrery.plugins.openstack.client;

import java.util.Locale;
import java.util.stream.Stream;

/**
 * Tells a service's answer that a resource does not exist from any other 404. A proxy with no route
 * sends one too, and so does a service for a path that it does not know.
 */
final class NotFoundCheck {
  private NotFoundCheck() {}

  /**
   * Whether this is the service's own answer.
   *
   * @param body empty unless it was a JSON object
   * @param said its message, without markup
   */
  static boolean isGenuine(RequestPath asked, CloudResource body, String said) {
    return switch (asked.service()) {
      // HTTPNotFound is also how Neutron hides what a policy forbids.
      case NETWORK -> !body.part("NeutronError").text("type").matches("|HTTPNotFound");
      case COMPUTE, VOLUME -> body.part("itemNotFound").fields().truthy();
      case IDENTITY -> body.part("error").text("message").startsWith("Could not find");
      case IMAGE -> namesTheImage(asked, said);
    };
  }

  /** Glance has no form of its own. Others may quote the id too, but as part of the path. */
  private static boolean namesTheImage(RequestPath asked, String said) {
    return said.toLowerCase(Locale.ROOT).contains("image")
        && !said.contains("/images")
        && Stream.of(asked.withoutQuery().split("/", -1)).skip(2).limit(1).anyMatch(said::contains);
  }
}
