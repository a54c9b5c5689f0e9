package dev.orrery.engine.store.vault;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.support.DraftFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A file with a key on each line, in Base64, that only its owner can read.
 *
 * @param file absent if the engine was given none, which matters only once a key is needed
 */
public record MasterKeyFile(Optional<Path> file) implements MasterKeySource {
  @Override
  public List<byte[]> read() {
    try {
      // An editor may have added a byte-order mark.
      return Files.readString(path())
          .replace("\uFEFF", "")
          .lines()
          .map(String::strip)
          .filter(line -> !line.isEmpty())
          .map(MasterKeyFile::decode)
          .toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw KeyRing.locked("cannot read %s (%s)".formatted(name(), e.getClass().getSimpleName()));
    } catch (IllegalArgumentException e) {
      throw KeyRing.locked(name() + " has a line that holds no key: one is 32 bytes in Base64");
    }
  }

  private static byte[] decode(String line) {
    byte[] key = Base64.getDecoder().decode(line);
    if (key.length != ValueCipher.KEY_BYTES) {
      throw new IllegalArgumentException();
    }
    return key;
  }

  @Override
  public void add(byte[] key) {
    // Another store may rotate on this file too, and neither key may be lost.
    try (FileChannel guard =
        FileChannel.open(Path.of(path().toRealPath() + ".lock"), CREATE, WRITE)) {
      var unused = guard.lock();
      write(Stream.concat(Stream.of(key), read().stream()).toList(), true);
    } catch (OverlappingFileLockException e) {
      throw new Refusal(Refusal.Reason.BUSY, name() + " is getting another store's new key", e);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private Refusal unwritable(IOException cause) {
    return KeyRing.locked(
        "cannot write %s (%s)".formatted(name(), cause.getClass().getSimpleName()));
  }

  @Override
  public void create(byte[] key) {
    write(List.of(key), Files.exists(path()) && read().isEmpty());
  }

  private void write(List<byte[]> keys, boolean replacing) {
    try {
      Path target = Files.exists(path()) ? path().toRealPath() : path().toAbsolutePath();
      Files.createDirectories(Objects.requireNonNull(target.getParent()));
      try (DraftFile draft = DraftFile.of(target)) {
        Files.write(
            draft.path(), keys.stream().map(Base64.getEncoder()::encodeToString).toList(), SYNC);
        if (replacing) {
          draft.publish();
        } else {
          placeUnlessTaken(draft.path(), target);
        }
      }
      DraftFile.syncFolderOf(target);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private static void placeUnlessTaken(Path draft, Path target) throws IOException {
    try {
      Files.createLink(target, draft);
    } catch (FileAlreadyExistsException other) {
      // That one counts.
    }
  }

  @Override
  public byte[] newKey() {
    byte[] key = new byte[ValueCipher.KEY_BYTES];
    new SecureRandom().nextBytes(key);
    return key;
  }

  @Override
  public String name() {
    return "the key file " + path();
  }

  private Path path() {
    return file.orElseThrow(
        () ->
            KeyRing.locked(
                "secrets and sensitive values need a key file, and the engine was given none"));
  }
}
