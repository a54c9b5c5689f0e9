package dev.orrery.plugins.openstack.client;

import static java.util.stream.Collectors.joining;

import dev.orrery.plugins.input.BadInput;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds what a blueprint names by its name, or else by its id. */
public record ResourceLookup(CloudClient cloud, ResourceType type) {
  /**
   * The one that is meant.
   *
   * @param property where the blueprint names it
   * @throws BadInput if there is none, or the name fits several
   */
  public CloudResource one(String key, String property) throws InterruptedException {
    Optional<CloudResource> named = named(key, property);
    if (named.isPresent()) {
      return named.get();
    }
    String said = "";
    try {
      CloudResource found = byId(key);
      if (isMeant(found, key)) {
        return found;
      }
    } catch (CloudFault fault) {
      said = ". " + absence(fault, key).getMessage();
    }
    throw new BadInput(
        "%s: no %s has the name or id '%s'%s".formatted(property, type.noun(), key, said));
  }

  /** The same, where there may be none. */
  public Optional<CloudResource> any(String key, String property) throws InterruptedException {
    Optional<CloudResource> named = named(key, property);
    try {
      return named.isPresent()
          ? named
          : Optional.of(byId(key)).filter(found -> isMeant(found, key));
    } catch (CloudFault fault) {
      absence(fault, key);
      return Optional.empty();
    }
  }

  private Optional<CloudResource> named(String key, String property) throws InterruptedException {
    boolean isAddress = type == ResourceType.FLOATING_IPS;
    if (type == ResourceType.KEY_PAIRS
        || type == ResourceType.RULES
        || (isAddress && !key.matches("[\\d.]+"))) {
      return Optional.empty();
    }
    List<CloudResource> all = cloud.having(type, isAddress ? "floating_ip_address" : "name", key);
    if (all.size() > 1) {
      throw new BadInput(
          "%s: %d %ss are named '%s'. Give one of their ids: %s"
              .formatted(
                  property,
                  all.size(),
                  type.noun(),
                  key,
                  all.stream().map(CloudResource::id).sorted().collect(joining(", "))));
    }
    return all.stream().findFirst();
  }

  private CloudResource byId(String key) throws InterruptedException {
    return type.unwrap(cloud.get(type.at(key)));
  }

  /** A name such as {@code detail} leads to something else. */
  private boolean isMeant(CloudResource found, String key) {
    return key.equals(type == ResourceType.KEY_PAIRS ? found.name() : found.id());
  }

  /** What is no id at all is refused in several ways. Any other fault is thrown. */
  private CloudFault absence(CloudFault fault, String key) {
    boolean leadsElsewhere =
        fault.status() == 404 && type != ResourceType.KEY_PAIRS && !key.matches("[\\w-]+");
    if (leadsElsewhere
        || (fault.remedy() == CloudFault.Remedy.CORRECT_REQUEST
            && Set.of(400, 404, 406).contains(fault.status()))) {
      return fault;
    }
    throw fault;
  }
}
