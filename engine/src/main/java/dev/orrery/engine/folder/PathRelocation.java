package dev.orrery.engine.folder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.engine.folder.FileEntry.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns the paths that a deployment's folders have had elsewhere into those that they have here.
 */
public final class PathRelocation {
  /** A larger file is not searched, since it is held in memory for that. */
  private static final int LARGEST_TEXT = 8 << 20;

  /** The end of a folder's name, or the place of release 0.1.0's folders. */
  private static final Pattern HINT = Pattern.compile("-[0-9a-f]{20}\\b|/orrery/work/");

  private final Map<String, String> moves;
  private final Pattern known;

  /**
   * @param moves each path's replacement. The present paths are there too, as their own.
   */
  PathRelocation(Map<String, String> moves) {
    this.moves = moves;
    this.known =
        Pattern.compile(
            moves.keySet().stream()
                .map(Pattern::quote)
                .collect(Collectors.joining("|", "(?:", ")(?![\\w%-])")));
  }

  /** False for nearly all texts that have no such path, without asking the store. */
  public static boolean mayApplyTo(String text) {
    return text.indexOf('/') >= 0 && HINT.matcher(text).find();
  }

  /** The present paths of the folders that the text names. */
  Set<String> namedIn(String text) {
    return known.matcher(text).results().map(this::replacement).collect(Collectors.toSet());
  }

  String apply(String text) {
    return known.matcher(text).replaceAll(match -> Matcher.quoteReplacement(replacement(match)));
  }

  private String replacement(MatchResult match) {
    return moves.getOrDefault(match.group(), match.group());
  }

  /** Rewrites a folder's links and text files. In other files, a path's length may matter. */
  void applyIn(Path folder) throws IOException {
    if (moves.entrySet().stream().allMatch(move -> move.getKey().equals(move.getValue()))) {
      return;
    }
    Map<String, String> asBytes = new HashMap<>();
    moves.forEach((from, to) -> asBytes.put(byteByByte(from), byteByByte(to)));
    PathRelocation inContent = new PathRelocation(asBytes);
    Path draft = PrivateFolders.draftOf(folder);
    for (DiskFile file : DiskFile.allIn(folder).values()) {
      if (file.kind() == Kind.LINK) {
        relink(file.location(), draft);
      } else if (file.kind() == Kind.FILE && file.size() <= LARGEST_TEXT) {
        inContent.rewrite(file, draft);
      }
    }
  }

  /** So that a file keeps its other bytes, whatever its encoding is. */
  private static String byteByByte(String path) {
    return new String(path.getBytes(UTF_8), ISO_8859_1);
  }

  private void relink(Path link, Path draft) throws IOException {
    String target = Files.readSymbolicLink(link).toString();
    if (!apply(target).equals(target)) {
      PrivateFolders.delete(draft);
      Files.createSymbolicLink(draft, Path.of(apply(target)));
      Files.move(draft, link, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private void rewrite(DiskFile file, Path draft) throws IOException {
    String text = Files.readString(file.location(), ISO_8859_1);
    boolean concerned = text.indexOf('\0') < 0 && moves.keySet().stream().anyMatch(text::contains);
    String relocated = concerned ? apply(text) : text;
    if (!relocated.equals(text)) {
      PrivateFolders.replace(
          file.location(),
          draft,
          copy -> {
            Files.writeString(copy, relocated, ISO_8859_1);
            Files.setAttribute(copy, "unix:mode", file.mode());
          });
    }
  }
}
