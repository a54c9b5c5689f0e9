package dev.orrery.plugins.openstack.resource;

/** The cloud says that a resource is gone or has failed. Nothing else fails a status check. */
public final class UnhealthyResource extends RuntimeException {
  UnhealthyResource(String message) {
    super(message, null, false, false);
  }
}
