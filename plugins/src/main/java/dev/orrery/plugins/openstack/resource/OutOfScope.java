package dev.orrery.plugins.openstack.resource;

/** The account may not be the one that a resource was made with, so its absence proves nothing. */
public final class OutOfScope extends RuntimeException {
  OutOfScope(String message) {
    super(message, null, false, false);
  }
}
