package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.operation.ConcurrencyLimiter;
import dev.orrery.engine.operation.LogBuffer;
import dev.orrery.spi.storage.JournalPlugin;
import java.time.InstantSource;
import java.util.function.BiConsumer;

/**
 * What all instances of an engine work with.
 *
 * @param observer sees each state that an instance recovers or journals, with the name of its
 *     stream
 */
public record InstanceDependencies(
    JournalPlugin journal,
    InstantSource clock,
    AttemptRunner runner,
    ConcurrencyLimiter limiter,
    AttemptShutdown shutdown,
    LogBuffer logBuffer,
    DeploymentWatcher watcher,
    BiConsumer<String, Instance> observer) {}
