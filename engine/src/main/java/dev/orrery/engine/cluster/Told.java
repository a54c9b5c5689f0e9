package dev.orrery.engine.cluster;

import dev.orrery.engine.Rumour;
import dev.orrery.engine.journal.Travelling;

/** A rumour comes back to the node that spread it too, which must know it for its own. */
record Told(String node, Rumour rumour) implements Travelling {}
