package dev.orrery.plugins.process;

import dev.orrery.plugins.ctx.CtxReply;
import java.util.List;

/** Hears from a running job. Its two streams and its calls may each come on a thread of its own. */
public interface JobListener {
  /** The job is about to start, unless this throws. */
  default void starting() throws InterruptedException {}

  void stdout(String line);

  void stderr(String line);

  /** The bytes of a line beyond so many are dropped. */
  default int longestLine() {
    return 8192;
  }

  default CtxReply call(List<String> request) throws InterruptedException {
    return new CtxReply.Fail("there is no ctx here");
  }
}
