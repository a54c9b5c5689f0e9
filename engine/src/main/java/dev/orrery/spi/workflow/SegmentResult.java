package dev.orrery.spi.workflow;

import dev.orrery.dsl.api.value.Value;
import java.util.Optional;
import java.util.SortedMap;

/**
 * What came of one segment. Steps are known by their place in it.
 *
 * @param stepsDone how many of its steps are over, those whose failure was ignored included
 * @param failure why the step after those failed, if it did
 * @param ignoredFailures why each step failed after which the segment went on
 * @param returned what each operation returned, unless that was null
 */
public record SegmentResult(
    int stepsDone,
    Optional<String> failure,
    SortedMap<Integer, String> ignoredFailures,
    SortedMap<Integer, Value> returned) {}
