package dev.orrery.spi.storage;

import com.typesafe.config.Config;

/** A Pekko Persistence journal: its plugin id, and the settings that stand under that id. */
public record JournalPlugin(String id, Config config) {}
