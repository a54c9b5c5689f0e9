package dev.orrery.plugins.process;

import dev.orrery.plugins.ctx.Reply;
import java.util.List;

/** Hears from a running job. Its two streams and its calls may each come on a thread of its own. */
public interface Listener {
  /** The job is about to start, unless this throws. */
  default void starting() throws InterruptedException {}

  void stdout(String line);

  void stderr(String line);

  /** The bytes of a line beyond so many are dropped. */
  default int longestLine() {
    return 8192;
  }

  default Reply call(List<String> request) throws InterruptedException {
    return new Reply.Fail("there is no ctx here");
  }
}
