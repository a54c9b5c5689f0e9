package dev.orrery.plugins.ssh;

import dev.orrery.api.Digest;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.spi.plugin.Keepsakes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.jspecify.annotations.Nullable;

/**
 * Which key a host may have, for one instance. A key is written as {@code TYPE BASE64}.
 *
 * @param keepsakes of the instance for whose life a key is remembered
 */
record HostKeys(SshSettings settings, Keepsakes keepsakes) {
  /**
   * What is known of a host's key.
   *
   * @param kept the one that this instance has met
   */
  record Expected(
      SshLogin login,
      List<String> listed,
      List<String> revoked,
      Optional<String> kept,
      boolean strict) {
    Stream<String> keys() {
      return Stream.concat(listed.stream(), kept.filter(any -> !strict).stream());
    }

    /** Why this key is refused, if it is. */
    Optional<BadInput> refusalOf(String key) {
      String shown = "the host key of %s, %s,".formatted(login.place(), fingerprint(key));
      if (revoked.contains(key)) {
        return Optional.of(new BadInput(shown + " is revoked in the known-hosts file"));
      } else if (keys().anyMatch(key::equals) || (keys().findAny().isEmpty() && !strict)) {
        return Optional.empty();
      }
      Optional<String> known = keys().findFirst().map(HostKeys::fingerprint);
      return Optional.of(
          new BadInput(
              known.isEmpty()
                  ? shown + " is not in the known-hosts file, and orrery.ssh.strict is on"
                  : "%s has changed from %s. If that is as it should be, add it to the file that orrery.ssh.known-hosts names"
                      .formatted(shown, known.get())));
    }
  }

  Expected expectedOf(SshLogin login) {
    List<KnownHostEntry> entries =
        knownHosts().stream().filter(each -> each.isHostMatch(login.host(), login.port())).toList();
    return new Expected(
        login,
        keysMarked(null, entries),
        keysMarked("revoked", entries),
        keepsakes.get(nameFor(login)),
        settings.strict());
  }

  private static List<String> keysMarked(@Nullable String marker, List<KnownHostEntry> entries) {
    return entries.stream()
        .filter(each -> Objects.equals(marker, each.getMarker()))
        .map(KnownHostEntry::getKeyEntry)
        .map(key -> key.getKeyType() + " " + Base64.getEncoder().encodeToString(key.getKeyData()))
        .toList();
  }

  /** For a host that has let us in and answered. Of two first meetings at once, one key wins. */
  void confirm(Expected expected, String key) {
    expected.refusalOf(key).ifPresent(HostKeys::raise);
    if (expected.kept().isEmpty()) {
      Optional<String> kept = Optional.of(keepsakes.keep(nameFor(expected.login()), key));
      new Expected(expected.login(), expected.listed(), List.of(), kept, false)
          .refusalOf(key)
          .ifPresent(HostKeys::raise);
    }
  }

  private static void raise(BadInput objection) {
    throw objection;
  }

  boolean isKnown(SshLogin login) {
    return keepsakes.get(nameFor(login)).isPresent();
  }

  /** One address may be different hosts behind different jump hosts. */
  private static String nameFor(SshLogin login) {
    return login.jump().map(HostKeys::nameFor).orElse("ssh-host-key") + " " + login.place();
  }

  private List<KnownHostEntry> knownHosts() {
    Optional<Path> file = settings.knownHosts().filter(Files::exists);
    try {
      return file.isEmpty() ? List.of() : KnownHostEntry.readKnownHostEntries(file.get());
    } catch (IOException e) {
      throw new BadInput("cannot read %s: %s".formatted(file.orElseThrow(), e.getMessage()));
    }
  }

  /** As {@code ssh-keygen -l} shows it. */
  private static String fingerprint(String key) {
    byte[] data = Base64.getDecoder().decode(key.substring(key.indexOf(' ') + 1));
    byte[] hash = HexFormat.of().parseHex(Digest.of(data).hex());
    return "SHA256:" + Base64.getEncoder().withoutPadding().encodeToString(hash);
  }
}
