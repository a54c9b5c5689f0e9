package dev.orrery.engine.store.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.engine.store.journal.StoredJson;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The stored form of what a compilation read. It and the texts that it names stand among the
 * blueprint's files, so that whatever checks or copies those covers them.
 *
 * @param blueprints each imported blueprint's list of files, which outlives that blueprint
 */
record StoredSources(
    String main,
    NavigableMap<String, File> files,
    NavigableMap<String, String> downloads,
    NavigableMap<String, Digest> blueprints,
    NavigableMap<String, String> namespaces) {
  static final String FOLDER = ".orrery/sources/";
  private static final String INDEX = FOLDER + "index.json";

  record File(Digest text, NavigableMap<String, String> imports) {}

  /** Returns the digest of the list of its files. */
  static Digest write(UploadedBlueprint blueprint, ContentStore contents) {
    Sources sources = blueprint.sources();
    Function<String, Digest> put = text -> contents.putFile(text.getBytes(UTF_8));
    var files =
        mapped(sources.files(), it -> new File(put.apply(it.text()), new TreeMap<>(it.imports())));
    var blueprints = mapped(sources.blueprints(), imported -> write(imported, contents));
    var downloads = new TreeMap<>(sources.downloads());
    var namespaces = new TreeMap<>(sources.namespaces());
    var stored = new StoredSources(sources.main(), files, downloads, blueprints, namespaces);
    StoredFileList resources = contents.putFiles(mapped(blueprint.resources(), FileContent::of));
    NavigableMap<String, Digest> list = new TreeMap<>(resources.files());
    stored.files.values().forEach(file -> list.put(FOLDER + file.text(), file.text()));
    list.put(INDEX, contents.putFile(StoredJson.write(stored)));
    return contents.put(new StoredFileList(list, resources.executable()));
  }

  /** The lists of the blueprints that it imports. A plugin's list has none. */
  static Collection<Digest> importsOf(Digest list, ContentStore contents) {
    Digest index = contents.files(list).files().get(INDEX);
    return index == null
        ? List.of()
        : StoredJson.read(contents.content(index), StoredSources.class).blueprints.values();
  }

  static UploadedBlueprint read(Digest list, ContentStore contents) {
    String missing = "the stored list of files " + list + " lacks " + INDEX;
    byte[] index =
        contents.file(list, INDEX).orElseThrow(() -> new Refusal(Refusal.Reason.DAMAGED, missing));
    StoredSources stored = StoredJson.read(index, StoredSources.class);
    Map<String, Supplier<byte[]>> resources = contents.contents(contents.files(list));
    resources.keySet().removeIf(name -> name.startsWith(FOLDER));
    Function<Digest, String> text = digest -> new String(contents.content(digest), UTF_8);
    var files = mapped(stored.files, it -> new Sources.File(text.apply(it.text()), it.imports()));
    var blueprints = mapped(stored.blueprints, imported -> read(imported, contents));
    var sources = new Sources(stored.main, files, stored.downloads, blueprints, stored.namespaces);
    return new UploadedBlueprint(sources, resources);
  }

  private static <A, B> NavigableMap<String, B> mapped(Map<String, A> map, Function<A, B> change) {
    NavigableMap<String, B> changed = new TreeMap<>();
    map.forEach((key, value) -> changed.put(key, change.apply(value)));
    return changed;
  }
}
