package dev.orrery.app.plugins.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A Python wheel. Its module knows its version, and has a program of the same name. */
final class TestWheel {
  private final String stem;
  private final String info;
  private final Map<String, String> files = new TreeMap<>();
  private String tag = "py3-none-any";

  TestWheel(String name, String version) {
    stem = name + "-" + version;
    info = stem + ".dist-info/";
    files.put(name + ".py", "def main(): print('%s %s')".formatted(name, version));
    files.put(info + "entry_points.txt", "[console_scripts]\n%s = %s:main".formatted(name, name));
    files.put(
        info + "METADATA",
        "Metadata-Version: 2.1\nName: %s\nVersion: %s\n".formatted(name, version));
    files.put(info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n");
    files.put(info + "RECORD", "");
  }

  TestWheel with(String file, String text) {
    files.put(file, text);
    return this;
  }

  TestWheel stating(String header) {
    files.merge(info + "METADATA", header + "\n", String::concat);
    return this;
  }

  TestWheel tagged(String other) {
    tag = other;
    return this;
  }

  Path writeTo(Path folder) throws IOException {
    Path file = Files.createDirectories(folder).resolve(stem + "-" + tag + ".whl");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, String> entry : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue().getBytes(UTF_8));
      }
    }
    return file;
  }
}
