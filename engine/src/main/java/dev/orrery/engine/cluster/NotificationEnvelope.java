package dev.orrery.engine.cluster;

import dev.orrery.engine.runtime.ClusterNotification;
import dev.orrery.engine.store.journal.ClusterMessage;

/** A rumour comes back to the node that spread it too, which must know it for its own. */
record NotificationEnvelope(String node, ClusterNotification notification)
    implements ClusterMessage {}
