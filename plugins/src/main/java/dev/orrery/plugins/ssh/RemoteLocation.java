package dev.orrery.plugins.ssh;

import dev.orrery.plugins.process.ProcessJob;
import java.time.Duration;
import java.util.Optional;

/**
 * Where on a host a workspace is, and whose.
 *
 * @param base the folder that holds it; by default the host's temporary one
 * @param startIn a folder below the base, which is made if need be; by default the home folder
 * @param jobLimit how long each job may take
 */
public record RemoteLocation(
    Optional<String> base,
    Optional<String> startIn,
    Optional<Sudo> sudo,
    Optional<Duration> jobLimit) {

  /** The user to become, and the password that sudo may ask for. */
  public record Sudo(String user, Optional<String> password) {
    @Override
    public String toString() {
      return "sudo to " + user;
    }
  }

  /** Shell text for before sudo, so that the folder is the login user's. */
  String preparation() {
    String root = base.map(ProcessJob::quote).orElse("\"${TMPDIR:-/tmp}\"");
    return startIn
        .map(folder -> root + "/" + ProcessJob.quote(folder))
        .map(folder -> "mkdir -p -- %1$s && CDPATH= cd -- %1$s || exit".formatted(folder))
        .orElse("");
  }
}
