package dev.orrery.engine.cluster;

import dev.orrery.engine.runtime.ClusterNotification;
import dev.orrery.engine.store.journal.ClusterMessage;

/** A notification and the node that sent it, which receives it too and must recognize it. */
record NotificationEnvelope(String node, ClusterNotification notification)
    implements ClusterMessage {}
