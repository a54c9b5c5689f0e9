package dev.orrery.spi.storage;

import dev.orrery.api.Dependency;

/**
 * Says that a proxy's values may be out of date.
 *
 * @param count how often that has been noted since it was last looked into
 */
public record Notice(Dependency dependency, long count) {}
