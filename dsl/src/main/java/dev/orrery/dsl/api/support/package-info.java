/** Plumbing that several modules share, and that the JDK lacks. */
package dev.orrery.dsl.api.support;
