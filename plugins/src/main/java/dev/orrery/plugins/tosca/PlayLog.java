package dev.orrery.plugins.tosca;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.process.JobListener;
import dev.orrery.spi.plugin.Invocation;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Passes on what Ansible prints, and keeps its custom stats and its last error. */
final class PlayLog implements JobListener {
  private static final int LONGEST_STATS = 16 << 20;
  private static final int LONGEST_LOGGED = 8192;
  private static final Pattern STATS = Pattern.compile("\t(?:RUN|opera|localhost): (\\{.*})\\s*");
  private static final Pattern RECAP = Pattern.compile("\\S+\\s+: ok=\\d+\\s+changed=.*");

  private final Invocation call;
  private volatile boolean skippedAPlay;
  private volatile boolean ranOnAHost;
  private volatile boolean inStats;
  private volatile Value.Dict stats = Value.Dict.EMPTY;
  private volatile String lastError = "";

  PlayLog(Invocation call) {
    this.call = call;
  }

  @Override
  public void starting() throws InterruptedException {
    call.confirmTurn();
  }

  @Override
  public int longestLine() {
    return LONGEST_STATS;
  }

  @Override
  public void stdout(String line) {
    if (line.equals("skipping: no hosts matched")) {
      skippedAPlay = true;
    } else if (RECAP.matcher(line).matches()) {
      ranOnAHost = true;
    }
    Matcher own = STATS.matcher(line);
    if (line.startsWith("CUSTOM STATS:")) {
      inStats = true;
    } else if (inStats
        && own.matches()
        && ValueJson.parse(own.group(1)) instanceof Value.Dict given) {
      stats = stats.withAll(given);
    } else {
      log(LogLevel.INFO, line.replaceFirst(" \\*{3,}+\\s*$", ""));
    }
  }

  @Override
  public void stderr(String line) {
    log(LogLevel.WARNING, line);
  }

  private void log(LogLevel level, String line) {
    if (line.matches("(fatal|failed|ERROR!|\\[ERROR])[: ].*")) {
      lastError = line;
    }
    if (!line.isBlank()) {
      call.log(level, StringUtils.abbreviate(line, LONGEST_LOGGED));
    }
  }

  /** Ansible takes that for a success. */
  boolean matchedNoHost() {
    return skippedAPlay && !ranOnAHost;
  }

  Value.Dict stats() {
    return stats;
  }

  String failure(int status) {
    return "the playbook exited with status "
        + status
        + (lastError.isEmpty() ? "" : ": " + StringUtils.abbreviate(lastError, 600));
  }
}
