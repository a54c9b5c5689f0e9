package dev.orrery.testkit.scenario;

import dev.orrery.api.Arguments;
import java.util.List;

/**
 * One workflow of a scenario.
 *
 * @param entries the operations and crashes that are scoped to it
 */
record ScenarioStep(
    ScenarioField field,
    String workflow,
    Arguments parameters,
    List<ScriptReader.Entry> entries,
    SearchEffort effort,
    List<Expectation> expectations) {}
