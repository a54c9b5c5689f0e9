package dev.orrery.api.audit;

import dev.orrery.api.Activity;
import dev.orrery.spi.storage.JournalRow;
import java.util.Optional;

/**
 * A journaled event, with its context.
 *
 * @param row the event as it is stored
 * @param activity its time, execution, instance and operation, and the event in words
 * @param requestedBy who asked for it, or for the execution that it is part of; none for a seal
 * @param attempt the number of the attempt that it is about, from 1
 */
public record AuditEvent(
    JournalRow row, Activity activity, Optional<String> requestedBy, Optional<Integer> attempt) {}
