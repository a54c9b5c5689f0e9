package dev.orrery.engine.instance;

import dev.orrery.engine.operation.LogBook;
import dev.orrery.engine.operation.Runner;
import dev.orrery.engine.operation.Slots;
import dev.orrery.spi.storage.JournalPlugin;
import java.time.InstantSource;

/** What all instances of an engine work with. */
public record Workshop(
    JournalPlugin journal, InstantSource clock, Runner runner, Slots slots, LogBook logBook) {}
