package dev.orrery.engine.instance;

import dev.orrery.engine.operation.LogBook;
import dev.orrery.engine.operation.Runner;
import dev.orrery.engine.operation.Slots;
import dev.orrery.spi.storage.JournalPlugin;
import java.time.InstantSource;
import java.util.function.BiConsumer;

/**
 * What all instances of an engine work with.
 *
 * @param probe sees each state that an instance recovers or journals, with the name of its stream
 */
public record Workshop(
    JournalPlugin journal,
    InstantSource clock,
    Runner runner,
    Slots slots,
    Shutdown shutdown,
    LogBook logBook,
    News news,
    BiConsumer<String, Instance> probe) {}
