/**
 * Runs workflows on the real actors with virtual time and no side effects. Begin at {@link
 * dev.orrery.testkit.Simulation}. It needs {@code pekko-actor-testkit-typed} on the class path.
 */
package dev.orrery.testkit;
