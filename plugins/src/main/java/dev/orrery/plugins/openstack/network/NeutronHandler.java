package dev.orrery.plugins.openstack.network;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.resource.QuotaCheck;
import dev.orrery.plugins.openstack.resource.ResourceHandler;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.List;

/** Neutron takes no tags at creation, so the marker shares the description with the user's text. */
interface NeutronHandler extends ResourceHandler {
  int LONGEST_DESCRIPTION = 255;

  @Override
  default String marker(ResourceSpec spec, String word) {
    String given =
        spec.fields(type())
            .text("description")
            .or(() -> spec.properties().text("description"))
            .orElse("")
            .strip();
    String suffix = " (" + word + ")";
    int room = LONGEST_DESCRIPTION - suffix.length();
    if (given.codePointCount(0, given.length()) > room) {
      spec.call()
          .log(
              LogLevel.WARNING,
              "the description is cut to %d characters, to make room for a marker".formatted(room));
      given = given.substring(0, given.offsetByCodePoints(0, room));
    }
    return given.isEmpty() ? word : given + suffix;
  }

  @Override
  default CloudResource create(ResourceSpec spec, Value.Dict request, String marker)
      throws InterruptedException {
    return spec.cloud().create(type(), request.with("description", Value.of(marker)));
  }

  @Override
  default List<CloudResource> search(ResourceSpec spec, String marker) throws InterruptedException {
    return spec.cloud().having(type(), "description", marker);
  }

  @Override
  default void validate(ResourceSpec spec) throws InterruptedException {
    QuotaCheck.requireRoom(spec.cloud(), type());
  }

  /** An external resource cannot be moved to where the blueprint has it. */
  default void requireOnNetwork(
      ResourceSpec spec, CloudResource resource, String actual, List<String> related) {
    if (!related.isEmpty() && !related.contains(actual)) {
      throw new BadInput(
          "the external %s %s is not on the network %s, to which %s has a relationship"
              .formatted(
                  type().noun(), resource.id(), related.get(0), spec.self().instance().nodeId()));
    }
  }
}
