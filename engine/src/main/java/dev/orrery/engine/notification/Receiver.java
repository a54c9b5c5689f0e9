package dev.orrery.engine.notification;

import java.io.IOException;
import java.util.List;

/** Turns the journal into what one destination is sent. One thread at a time calls it. */
interface Receiver {
  /** Sends something, or throws with a reason that holds no credential. */
  interface Sending {
    void run() throws IOException, InterruptedException;
  }

  /** After it has been sent, everything up to this position has been. */
  record Delivery(long position, Sending sending) {}

  /** The deliveries up to a position, which may be none. */
  record Deliveries(List<Delivery> all, long end) {}

  /** Reads on from one position, and at most to another. It may block. */
  Deliveries next(long after, long upTo);
}
