package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.PrivateFiles;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;

/** The files that a command runs with, which are not uploaded with a blueprint. */
final class CommandFiles {
  private final Set<Path> files = new LinkedHashSet<>();

  void add(Path inputsFile) {
    files.add(inputsFile);
  }

  Bundle leaveOutOf(Bundle bundle, Config settings, Path keyFile) {
    addFrom(settings.root(), "");
    return PrivateFiles.without(files, PrivateFiles.withoutKey(keyFile, bundle));
  }

  /** Each file that a setting stands in, and each key of TLS or SSH that one names. */
  private void addFrom(ConfigValue setting, String name) {
    Optional<Path> origin = Optional.ofNullable(setting.origin().filename()).map(Path::of);
    origin.ifPresent(files::add);
    if (setting instanceof ConfigObject object) {
      object.forEach((key, inner) -> addFrom(inner, key));
    } else if (setting instanceof ConfigList list) {
      list.forEach(inner -> addFrom(inner, name));
    } else if (name.equals("key")
        && setting.unwrapped() instanceof String path
        && !path.contains("\0")) {
      files.add(
          Path.of(
              path.replaceFirst(
                  "^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home")))));
      origin.ifPresent(file -> files.add(file.resolveSibling(path)));
    }
  }
}
