/**
 * Reads scenario files, and runs them as tests. Begin at {@link
 * dev.orrery.testkit.scenario.ScenarioRunner}.
 */
package dev.orrery.testkit.scenario;
