package dev.orrery.dsl.api.imports;

import java.util.Map;

/**
 * All that one compilation read, and where each import led. It is enough to compile the blueprint
 * again with no disk, network or settings.
 *
 * @param main the main file's name
 * @param files by name: a path from the main file's folder, or the URL that a download ended at
 * @param downloads from each URL that was imported to the name of its file
 * @param blueprints the uploaded blueprints that these files import, by id
 * @param namespaces from a prefix, such as {@code db--}, to the id of the blueprint that has it
 */
public record Sources(
    String main,
    Map<String, File> files,
    Map<String, String> downloads,
    Map<String, UploadedBlueprint> blueprints,
    Map<String, String> namespaces) {
  /** Those of a blueprint that was never compiled. */
  public static final Sources NONE = new Sources("", Map.of(), Map.of(), Map.of(), Map.of());

  /**
   * One YAML file.
   *
   * @param imports from each import's location to the name of the file that it led to
   */
  public record File(String text, Map<String, String> imports) {}
}
