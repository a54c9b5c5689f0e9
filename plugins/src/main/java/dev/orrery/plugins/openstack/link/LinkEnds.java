package dev.orrery.plugins.openstack.link;

import static java.util.stream.Collectors.joining;

import dev.orrery.api.LogLevel;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.openstack.client.CloudFault;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceInstance;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.List;
import java.util.Optional;

/** The instances that an operation joins. Each is known by its kind, whichever side it is on. */
public record LinkEnds(ResourceSpec spec, List<ResourceInstance> instances) {
  /** Reads a link's ends from an operation. */
  public interface Reader {
    ResourceLink between(LinkEnds ends) throws InterruptedException;
  }

  /** An end has no resource. */
  private static final class Absent extends RuntimeException {
    Absent(String message) {
      super(message);
    }
  }

  public static LinkEnds of(ResourceSpec spec) {
    return new LinkEnds(spec, ResourceInstance.endsOf(spec.call().subject()));
  }

  Optional<ResourceInstance> find(ResourceType type) {
    return instances.stream().filter(each -> each.is(type)).findFirst();
  }

  /** The id in the input of this name, or else that of the end of this kind. */
  String id(ResourceType type, String input) {
    Optional<String> id =
        spec.inputs().text(input).or(() -> find(type).flatMap(ResourceInstance::id));
    String ends = instances.stream().map(each -> each.instance().id()).collect(joining(" or "));
    return id.orElseThrow(
        () -> new Absent("this needs a %s, and there is none at %s".formatted(type.noun(), ends)));
  }

  /** Between external resources a link is not ours to make or to remove. */
  private boolean areExternal() {
    return instances.size() > 1
        && instances.stream().allMatch(each -> each.id().isPresent() && !each.isOurs());
  }

  public void establish(Reader reader) throws InterruptedException {
    ResourceLink link;
    try {
      link = reader.between(this);
    } catch (Absent e) {
      throw new BadInput(String.valueOf(e.getMessage()));
    }
    if (!link.holds(spec)) {
      if (areExternal()) {
        throw new BadInput(
            link.describe() + " are both external, so they must be connected already, and are not");
      }
      link.make(spec);
    }
    link.record(spec);
  }

  /** What was never made, or is gone, has no link to remove. */
  public void unlink(Reader reader) throws InterruptedException {
    try {
      if (!areExternal()) {
        reader.between(this).undo(spec);
      }
    } catch (Absent e) {
      spec.call().log(LogLevel.DEBUG, "there is nothing to unlink: " + e.getMessage());
    } catch (CloudFault fault) {
      if (!fault.isMissing()) {
        throw fault;
      }
    }
  }
}
