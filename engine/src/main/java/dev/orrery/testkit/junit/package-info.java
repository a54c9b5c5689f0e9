/** The simulator in JUnit 5 tests. It needs {@code junit-jupiter-api} on the class path. */
package dev.orrery.testkit.junit;
