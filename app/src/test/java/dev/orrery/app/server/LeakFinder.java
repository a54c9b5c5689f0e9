package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** Finds the planted words in bytes, also inside Base64, gzip and deflate. */
final class LeakFinder {
  private static final Pattern PLANTED = Pattern.compile("LEAK_[a-z]+");
  private static final Pattern BASE_64 = Pattern.compile("[A-Za-z0-9+/]{12,}");

  /** Each word, with the places where it stood. */
  final Map<String, Set<String>> found = new TreeMap<>();

  void search(String place, byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    PLANTED
        .matcher(text)
        .results()
        .forEach(word -> found.computeIfAbsent(word.group(), any -> new TreeSet<>()).add(place));
    BASE_64
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .filter(run -> run.length() % 4 != 1)
        .forEach(run -> search(place, Base64.getDecoder().decode(run)));
    if (text.startsWith("\037\213") || text.startsWith("x")) {
      InputStream packed = new ByteArrayInputStream(bytes);
      try (InputStream unpacked =
          text.startsWith("x") ? new InflaterInputStream(packed) : new GZIPInputStream(packed)) {
        search(place, unpacked.readAllBytes());
      } catch (IOException e) {
        // It only began like that.
      }
    }
  }

  void searchFiles(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        search(folder.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
  }
}
