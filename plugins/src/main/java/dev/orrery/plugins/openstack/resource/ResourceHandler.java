package dev.orrery.plugins.openstack.resource;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.ResourceType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What is particular to one type of resource. {@link ResourceLifecycle} does the rest. Any method
 * may throw {@link NotReady}, and is then called again, so each must be safe to repeat.
 */
public interface ResourceHandler {
  ResourceType type();

  /** The fields of a new resource, with every name resolved. It changes nothing. */
  Value.Dict request(ResourceSpec spec) throws IOException, InterruptedException;

  /** The text by which the resource is found again, made from a word that nothing else has. */
  default String marker(ResourceSpec spec, String word) throws IOException, InterruptedException {
    return word;
  }

  /** Asks for the resource, with the marker in the same request. */
  CloudResource create(ResourceSpec spec, Value.Dict request, String marker)
      throws IOException, InterruptedException;

  /** Those that carry the marker, and no others, whatever the cloud made of the query. */
  List<CloudResource> search(ResourceSpec spec, String marker) throws InterruptedException;

  /** Goes on with one of ours, which may be half done. */
  default void finish(ResourceSpec spec, CloudResource resource)
      throws IOException, InterruptedException {}

  /** Checks that an external one fits the blueprint. */
  default void adopt(ResourceSpec spec, CloudResource resource) throws InterruptedException {}

  /** Its runtime properties, beside id, type and name. */
  default Value.Dict facts(ResourceSpec spec, CloudResource resource) throws InterruptedException {
    return Value.Dict.EMPTY;
  }

  /** The names of all that it ever stores. */
  default List<String> factNames() {
    return List.of();
  }

  default String idOf(CloudResource resource) {
    return resource.id();
  }

  /** Returns when it is gone. */
  default void delete(ResourceSpec spec, CloudResource resource) throws InterruptedException {
    spec.cloud().delete(type().at(idOf(resource)));
  }

  /** Called when the instance has forgotten its resource. */
  default void cleanUp(ResourceSpec spec) throws IOException {}

  /** Checks, before anything is made, that a new one could be. Related ones do not exist yet. */
  void validate(ResourceSpec spec) throws IOException, InterruptedException;

  /** What is wrong with one that exists. */
  default Optional<String> problemOf(CloudResource resource) {
    return Optional.empty();
  }
}
