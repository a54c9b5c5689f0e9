package dev.orrery.plugins.process;

import dev.orrery.plugins.ctx.Reply;
import java.util.List;

/** Hears from a running job. Each of the three methods has a thread of its own. */
public interface Listener {
  /** The job is about to start, unless this throws. */
  default void starting() throws InterruptedException {}

  void stdout(String line);

  void stderr(String line);

  Reply call(List<String> request) throws InterruptedException;
}
