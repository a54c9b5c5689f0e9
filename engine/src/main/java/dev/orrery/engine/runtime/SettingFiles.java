package dev.orrery.engine.runtime;

import com.typesafe.config.Config;
import dev.orrery.api.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The files that settings name. */
public final class SettingFiles {
  private SettingFiles() {}

  /**
   * A relative path counts from the file that holds the setting.
   *
   * @throws Refusal if it cannot be read
   */
  public static Path at(String setting, Config config) {
    Path written = Path.of(config.getString(setting));
    Path file =
        Optional.ofNullable(config.getValue(setting).origin().filename())
            .map(holder -> Path.of(holder).resolveSibling(written))
            .orElse(written);
    if (!Files.isReadable(file)) {
      throw Refusal.invalid("%s: cannot read %s".formatted(setting, file));
    }
    return file;
  }
}
