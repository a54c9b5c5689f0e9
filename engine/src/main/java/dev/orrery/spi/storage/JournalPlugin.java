package dev.orrery.spi.storage;

import com.typesafe.config.Config;

/**
 * A Pekko Persistence journal: its plugin id, and the settings that stand under that id.
 *
 * @param logsFailures whether a failed write is worth a log line, as one made on purpose is not
 */
public record JournalPlugin(String id, Config config, boolean logsFailures) {}
